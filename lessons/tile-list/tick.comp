#version 450
// Moving the clock on makes every stamp stale, so none
// needs clearing.
layout(local_size_x = 1) in;
buffer Clock { uint clock; };

void main() {
    clock++;
}
