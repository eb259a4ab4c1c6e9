#version 450
// How much more it rained than the day before.
const uint GROUP = 32;
layout(local_size_x = GROUP) in;

readonly buffer Rain { int rain[]; };
buffer Answer { int answer[]; };
uniform uint n; // days

// The day before the group's, and then its own.
shared int tile[GROUP + 1];

void main() {
    uint day = gl_GlobalInvocationID.x;
    uint me = gl_LocalInvocationID.x;

    if (me == 0)
        tile[0] = day > 0 ? rain[day - 1] : 0;
    int today = day < n ? rain[day] : 0;
    tile[me + 1] = today;
    barrier();

    int yesterday = tile[me];
    if (day < n)
        answer[day] = today - yesterday;
}
