// Keeps the values above a threshold, with a prefix sum and one atomic per group.
#version 450
layout(local_size_x = 256) in;
readonly buffer Values { float values[]; };
writeonly buffer Kept { float kept[]; };
buffer Counter { uint counter; };
uniform uint n;
uniform float threshold = 0.7;
shared uint sums[256];
shared uint groupBase;

void main() {
    uint i = gl_GlobalInvocationID.x, t = gl_LocalInvocationID.x;
    float v = i < n ? values[i] : 0.0;
    bool keep = i < n && v > threshold;
    sums[t] = uint(keep);
    barrier();
    for (uint d = 1u; d < 256u; d *= 2u) {
        uint left = t >= d ? sums[t - d] : 0u;
        barrier();
        sums[t] += left;
        barrier();
    }
    if (t == 255u) groupBase = atomicAdd(counter, sums[t]);
    barrier();
    if (keep) kept[groupBase + sums[t] - 1u] = v;
}
