#version 450
// Rung 2, the turning point: nothing comes before the
// root.
layout(local_size_x = 1) in;

writeonly buffer Tree { uint tree[]; };
uniform uint count;

void main() {
    tree[count - 1u] = 0u;
}
