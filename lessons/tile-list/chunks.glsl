// The list kernels give each group a chunk of tiles,
// and each thread a word of 32 flags.
const uint GROUP = 256u;
const uint CHUNK = GROUP * 32u;
layout(local_size_x = GROUP) in;

shared uint sums[2][GROUP];

// The sum of the values of all earlier threads in the
// group.
uint sumBefore(uint value) {
    uint me = gl_LocalInvocationID.x;
    uint sum = value;
    for (uint level = 0u; 1u << level < GROUP; level++) {
        // With two rows in turn, one barrier a level is
        // enough.
        sums[level % 2u][me] = sum;
        barrier();
        if (me >= 1u << level)
            sum += sums[level % 2u][me - (1u << level)];
    }
    return sum - value;
}
