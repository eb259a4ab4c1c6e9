#version 450
// Adds up each spell of eight days, as a tree.
const uint GROUP = 8;
layout(local_size_x = GROUP) in;

readonly buffer Rain { int rain[]; };
buffer Answer { int answer[]; };
uniform uint n; // days

shared int tile[GROUP];

void main() {
    uint day = gl_GlobalInvocationID.x;
    uint me = gl_LocalInvocationID.x;

    tile[me] = day < n ? rain[day] : 0;
    barrier();

    for (uint gap = GROUP / 2; gap > 0; gap /= 2) {
        if (me < gap) {
            tile[me] += tile[me + gap];
        }
        barrier();
    }

    if (me == 0)
        answer[gl_WorkGroupID.x] = tile[0];
}
