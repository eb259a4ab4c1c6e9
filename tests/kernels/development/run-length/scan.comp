// Lists where each run of thresholded samples starts, by a prefix sum with many barriers.
#version 450
layout(local_size_x = 256) in;
readonly buffer Samples { float samples[]; };
writeonly buffer Runs { uint runs[]; };
writeonly buffer Counts { uint counts[]; };

shared uint rank[256];

void main() {
    uint t = gl_LocalInvocationID.x, i = gl_GlobalInvocationID.x;
    bool ink = samples[i] > 0.9;
    bool starts = true;
    if (t > 0u) starts = ink != (samples[i - 1u] > 0.9);
    rank[t] = uint(starts);
    for (uint reach = 1u; reach < 256u; reach *= 2u) {
        barrier();
        uint before = 0u;
        if (t >= reach) before = rank[t - reach];
        barrier();
        rank[t] += before;
    }
    if (starts) runs[i - t + rank[t] - 1u] = t * 2u + uint(ink);
    if (t == 255u) counts[gl_WorkGroupID.x] = rank[t];
}
