#version 450
// Far fewer threads than values.
const uint BINS = 256;
layout(local_size_x = BINS) in;

readonly buffer Values { uint values[]; };
buffer Bins { uint bins[]; };
uniform uint n;

shared uint tally[BINS];

void main() {
    uint me = gl_LocalInvocationID.x;
    tally[me] = 0;
    barrier();

    // How many threads there are, in all groups.
    uint threads = gl_NumWorkGroups.x * BINS;
    uint first = gl_GlobalInvocationID.x;
    for (uint i = first; i < n; i += threads)
        atomicAdd(tally[values[i]], 1);
    barrier();

    if (tally[me] > 0)
        atomicAdd(bins[me], tally[me]);
}
