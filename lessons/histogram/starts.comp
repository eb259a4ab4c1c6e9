#version 450
// In sorted order, a value's places start after
// those of all smaller values.
layout(local_size_x = 256) in;

readonly buffer Bins { uint bins[]; };
writeonly buffer Next { uint next[]; };

void main() {
    uint value = gl_LocalInvocationID.x;
    uint smaller = 0;
    for (uint bin = 0; bin < value; bin++)
        smaller += bins[bin];
    next[value] = smaller;
}
