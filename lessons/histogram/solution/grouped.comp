#version 450
// Each group counts its own 256 values first.
const uint BINS = 256;
layout(local_size_x = BINS) in;

readonly buffer Values { uint values[]; };
buffer Bins { uint bins[]; };
uniform uint n;

// Each group has its own. It starts as rubbish.
shared uint tally[BINS];

void main() {
    uint i = gl_GlobalInvocationID.x;
    // Thread `me` also looks after bin `me`.
    uint me = gl_LocalInvocationID.x;

    tally[me] = 0;
    barrier();
    if (i < n)
        atomicAdd(tally[values[i]], 1);
    barrier();

    if (tally[me] > 0)
        atomicAdd(bins[me], tally[me]);
}
