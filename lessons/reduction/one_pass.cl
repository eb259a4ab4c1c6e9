// Rung 6: the tuned kernel in one launch. Groups sign a
// tally as they finish. The last one writes the result,
// and wipes the tally for the next run. Nobody waits.
#include "operator.cl"

#define LOADS 4 // of four values each, in flight together
#define CHUNK (GROUP * LOADS * 4)

T threadTotal(global const T* restrict values,
              uint count) {
    global const T4* quads = (global const T4*)values;
    uint me = get_local_id(0);
    uint group = get_group_id(0);
    uint groups = get_num_groups(0);

    uint chunks = count / CHUNK;
    T4 four = IDENTITY;
    for (uint chunk = group; chunk < chunks;
         chunk += groups) {
        #pragma unroll
        for (int i = 0; i < LOADS; i++)
            four = combine(four,
                quads[(chunk * LOADS + i) * GROUP + me]);
    }
    T total = combine(combine(four.x, four.y),
                      combine(four.z, four.w));

    // The last group has no more chunks than any other.
    if (group == groups - 1) {
        for (uint i = chunks * CHUNK + me; i < count;
             i += GROUP)
            total = combine(total, values[i]);
    }
    return total;
}

#if OP == OP_ADD && TYPE != TYPE_FLOAT \
    && defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define SUM_IN_TALLY
#endif

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(global const T* restrict values, uint count,
            global T* result, volatile global uint* tally,
            volatile global T* partials) {
    local T tree[GROUP];
    uint me = get_local_id(0), groups = get_num_groups(0);
    T total = groupTotal(threadTotal(values, count), tree);

#ifdef SUM_IN_TALLY
    // One atomic does both jobs: its low half counts
    // the groups, and its high half adds up their
    // totals.
    if (me == 0) {
        volatile global ulong* both =
            (volatile global ulong*)tally;
        ulong mine = upsample(total, 1u);
        ulong soFar = atom_add(both, mine) + mine;
        if ((uint)soFar == groups) {
            *result = soFar >> 32;
            atom_xchg(both, 0);
        }
    }
#else
    // The fences make sure that the last to sign sees
    // every partial.
    local bool isLast;
    if (me == 0) {
        partials[get_group_id(0)] = total;
        deviceFence();
        isLast = atomic_inc(tally) == groups - 1;
        deviceFence();
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (isLast) {
        total = IDENTITY;
        for (uint i = me; i < groups; i += GROUP)
            total = combine(total, partials[i]);
        total = groupTotal(total, tree);
        if (me == 0) {
            *result = total;
            *tally = 0;
        }
    }
#endif
}
