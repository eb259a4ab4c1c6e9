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

    for (uint stride = GROUP / 2u; stride > 0u;
         stride /= 2u) {
        if (me < stride)
            tree[me] =
                combine(tree[me], tree[me + stride]);
        barrier();
    }

    if (me == 0u)
        submit(tree[0]);
}
