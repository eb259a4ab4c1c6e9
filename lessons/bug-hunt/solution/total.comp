#version 450
// All the rain that fell. answer[0] starts at 0.
const uint GROUP = 256;
layout(local_size_x = GROUP) in;

readonly buffer Rain { int rain[]; };
buffer Answer { int answer[]; };
uniform uint n; // days

shared int sum;

void main() {
    uint day = gl_GlobalInvocationID.x;
    uint me = gl_LocalInvocationID.x;

    if (me == 0)
        sum = 0;
    barrier();

    if (day < n)
        atomicAdd(sum, rain[day]);
    barrier();

    // One thread hands it in.
    if (me == 0)
        atomicAdd(answer[0], sum);
}
