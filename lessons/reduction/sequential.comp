#version 450
// Rung 3: the same tree, folded so that the busy
// threads stay together.
#include "ladder.glsl"

const uint GROUP = 256u;
layout(local_size_x = GROUP) in;
shared T tree[GROUP];

void main() {
    uint me = gl_LocalInvocationID.x;
    tree[me] = load(gl_GlobalInvocationID.x);
    barrier();

    // TODO: fold the upper half of `tree` onto the
    // lower half, then the upper half of that, until
    // tree[0] holds everything.

    if (me == 0u)
        submit(tree[0]);
}
