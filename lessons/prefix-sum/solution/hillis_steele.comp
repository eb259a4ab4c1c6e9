#version 450
// Rung 1, one step. Each element comes in as the sum of
// `stride` values, and leaves as the sum of twice as
// many.
layout(local_size_x = 256) in;

readonly buffer Before { uint before[]; };
writeonly buffer After { uint after[]; };
uniform uint count;
uniform uint stride; // 1, 2, 4, ...

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count)
        return;
    uint sum = before[i];
    if (i >= stride)
        sum += before[i - stride];
    after[i] = sum;
}
