// Gathers statistics in shared memory and merges them once per group.
#version 450
layout(local_size_x = 256) in;
readonly buffer Category { uint category[]; };
readonly buffer Amount { uint amount[]; };
buffer Stats { uint stats[]; };
uniform int n;
shared uint counts[24], totals[24], peaks[24];

void main() {
    uint t = gl_LocalInvocationID.x;
    if (t < 24) counts[t] = totals[t] = peaks[t] = 0;
    barrier();
    for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_NumWorkGroups.x * 256) {
        uint c = category[i], v = amount[i];
        atomicAdd(counts[c], 1u);
        atomicAdd(totals[c], v);
        atomicMax(peaks[c], v);
    }
    barrier();
    if (t < 24) {
        atomicAdd(stats[3 * t], counts[t]);
        atomicAdd(stats[3 * t + 1], totals[t]);
        atomicMax(stats[3 * t + 2], peaks[t]);
    }
}
