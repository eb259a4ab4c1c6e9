// One block turns a table of counts into the sum of all
// counts before each.
#include "scan.cuh"

extern "C" __global__
void scan(unsigned* table, unsigned entries) {
    __shared__ unsigned warpSums[8];
    const unsigned each = (entries + 255) / 256;
    const unsigned first = threadIdx.x * each;
    const unsigned end = min(first + each, entries);
    unsigned sum = 0;
    for (unsigned i = first; i < end; i++)
        sum += table[i];
    sum = sumBefore(sum, warpSums);
    for (unsigned i = first; i < end; i++) {
        unsigned count = table[i];
        table[i] = sum;
        sum += count;
    }
}
