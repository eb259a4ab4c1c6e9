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

    for (uint stride = 1u; stride < GROUP; stride *= 2u) {
        if (me % (2u * stride) == 0u)
            tree[me] =
                combine(tree[me], tree[me + stride]);
        barrier();
    }

    if (me == 0u)
        submit(tree[0]);
}
