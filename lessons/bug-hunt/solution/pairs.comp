#version 450
// Adds up the days in twos. An odd day at the
// end stands alone.
layout(local_size_x = 32) in;

readonly buffer Rain { int rain[]; };
buffer Answer { int answer[]; };
uniform uint n; // days

void main() {
    uint pair = gl_GlobalInvocationID.x;
    uint day = 2 * pair;
    if (day >= n)
        return;

    int sum = rain[day];
    if (day + 1 < n)
        sum += rain[day + 1];
    answer[pair] = sum;
}
