#version 450
// A thread for each value counts it straight
// into the bins, which start at 0.
layout(local_size_x = 256) in;

readonly buffer Values { uint values[]; };
buffer Bins { uint bins[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;

    uint value = values[i]; // from 0 to 255
    // TODO 1: this loses counts.
    bins[value] += 1;
}
