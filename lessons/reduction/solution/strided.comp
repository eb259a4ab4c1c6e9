#version 450
// Towards rung 5: a fixed number of threads share all
// the values. Set Rung to strided to run it.
#include "ladder.glsl"

const uint GROUP = 256u;
layout(local_size_x = GROUP) in;
shared T totals[GROUP];

T threadTotal(uint thread, uint threads) {
    T total = IDENTITY;
    for (uint i = thread; i < count; i += threads)
        total = combine(total, values[i]);
    return total;
}

void main() {
    uint me = gl_LocalInvocationID.x;
    totals[me] = threadTotal(gl_GlobalInvocationID.x,
                             gl_NumWorkGroups.x * GROUP);
    barrier();

    // This runs once for thousands of values, so a
    // plain loop will do.
    if (me == 0u) {
        T total = totals[0];
        for (uint i = 1u; i < GROUP; i++)
            total = combine(total, totals[i]);
        submit(total);
    }
}
