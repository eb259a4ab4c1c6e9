#version 450
// The average of each week's wet days, rounded
// down. A week with no rain gets 0.
// TODO 2: find the fault, and mend it.
layout(local_size_x = 32) in;

readonly buffer Rain { int rain[]; };
buffer Answer { int answer[]; };
uniform uint n; // days

void main() {
    uint week = gl_GlobalInvocationID.x;
    uint first = 7 * week;
    if (first >= n)
        return;

    uint end = min(first + 7, n);
    int sum = 0;
    int wet = 0;
    for (uint day = first; day < end; day++) {
        sum += rain[day];
        if (rain[day] > 0)
            wet++;
    }
    answer[week] = sum / wet;
}
