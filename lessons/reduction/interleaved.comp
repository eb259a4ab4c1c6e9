#version 450
// Rung 2: each group combines neighbours in shared
// memory, as a tree.
#include "ladder.glsl"

const uint GROUP = 256u;
layout(local_size_x = GROUP) in;
shared T tree[GROUP];

void main() {
    uint me = gl_LocalInvocationID.x;
    tree[me] = load(gl_GlobalInvocationID.x);
    barrier();

    // TODO: this is only the tree's first level, so
    // tree[0] holds two values of the 256. Repeat it
    // with strides 2, 4, ... 128.
    uint stride = 1u;
    if (me % (2u * stride) == 0u)
        tree[me] =
            combine(tree[me], tree[me + stride]);
    barrier();

    if (me == 0u)
        submit(tree[0]);
}
