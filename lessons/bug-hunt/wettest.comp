#version 450
// The most rain that fell on one day.
// TODO 4: find the fault, and mend it.
const uint GROUP = 32;
layout(local_size_x = GROUP) in;

readonly buffer Rain { int rain[]; };
buffer Answer { int answer[]; };
uniform uint n; // days

shared int tile[GROUP];

void main() {
    uint day = gl_GlobalInvocationID.x;
    uint me = gl_LocalInvocationID.x;

    if (day < n)
        tile[me] = rain[day];
    barrier();

    if (me == 0) {
        int most = 0;
        for (uint i = 0; i < GROUP; i++)
            most = max(most, tile[i]);
        atomicMax(answer[0], most);
    }
}
