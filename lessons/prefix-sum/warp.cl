// A warp is NVIDIA's subgroup: 32 threads, its lanes,
// that can read each other's registers. OpenCL C 1.2
// has no words for that, so these use PTX, NVIDIA's
// assembly language. Elsewhere a warp is just one
// thread.
#pragma once

#ifdef GPULAB_OPENCL_NVIDIA

#define WARP 32

uint fromLastLane(uint x) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, 31, 31, -1;" : "+r"(x));
    return x;
}

// One bit for each lane, set where its condition holds.
uint ballot(uint condition) {
    uint bits;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0;"
                     "  vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(bits) : "r"(condition));
    return bits;
}

// Hillis-Steele again: the sum over this lane and those
// before it.
uint warpScan(uint x) {
    #pragma unroll
    for (uint stride = 1; stride < WARP; stride *= 2)
        __asm__ volatile("{ .reg .pred inside; .reg .u32 left;"
                         "  shfl.sync.up.b32 left|inside, %0, %1, 0, -1;"
                         "  @inside add.u32 %0, %0, left; }"
                         : "+r"(x) : "r"(stride));
    return x;
}

// Starts 128 bytes on their way to the cache, and does
// not wait.
void prefetchLine(global const uint* line) {
    __asm__ volatile("prefetch.global.L2 [%0];" :: "l"(line));
}

#else

#define WARP 1
uint fromLastLane(uint x) { return x; }
uint ballot(uint condition) { return condition; }
uint warpScan(uint x) { return x; }
void prefetchLine(global const uint* line) { prefetch(line, 32); }

#endif

uint warpSum(uint x) {
    return fromLastLane(warpScan(x));
}
