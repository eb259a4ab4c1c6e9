// Rung 4: the same blocks, larger, and never waiting.
// Later tiles are on their way while this one is used,
// and so is the next term. pack.cu has made every tile
// whole, so nothing here tests for an edge.
#include "shape.cuh"

constexpr int STAGES = 3;

// Starts 16 bytes on their way to shared memory. Without
// that instruction, a plain copy does the same, sooner.
__device__ void copyLater(float4* to, const float4* from) {
#if defined(GPULAB_VIRTUAL) || __CUDA_ARCH__ < 800
    *to = *from;
#else
    asm volatile("{ .reg .u64 s; cvta.to.shared.u64 s, %0;"
                 "  cp.async.cg.shared.global [s], [%1], 16; }"
                 :: "l"(to), "l"(from) : "memory");
#endif
}

__device__ void endBatch() {
#if !defined(GPULAB_VIRTUAL) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Until the oldest batch of every thread has arrived.
__device__ void awaitBatch() {
#if !defined(GPULAB_VIRTUAL) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;"
                 :: "n"(STAGES - 2) : "memory");
#endif
    __syncthreads();
}

struct Stage {
    float4 a[TERMS * TILE / 4], b[TERMS * TILE / 4];
};

// One term of a thread's rows, and of its columns.
struct Term {
    float4 a[BLOCK / 4], b[BLOCK / 4];
};

__device__ float part(const float4* fours, int i) {
    float4 v = fours[i / 4];
    return i % 4 == 0 ? v.x : i % 4 == 1 ? v.y
         : i % 4 == 2 ? v.z : v.w;
}

extern "C" __global__ __launch_bounds__(THREADS, 2)
void multiply(const float4* __restrict__ packed_a,
              const float4* __restrict__ packed_b,
              float* __restrict__ c, int m, int n, int k) {
    __shared__ Stage stages[STAGES];
    const int me = threadIdx.x;
    const int rounds = (k + TERMS - 1) / TERMS;
    constexpr int FOURS = TERMS * TILE / 4;
    const float4* a = packed_a + me
        + (blockIdx.z * gridDim.y + blockIdx.y) * rounds * FOURS;
    const float4* b = packed_b + me
        + (blockIdx.z * gridDim.x + blockIdx.x) * rounds * FOURS;
    auto fetch = [&](int round, Stage& stage) {
                #pragma unroll
        for (int i = 0; i < FOURS; i += THREADS)
            copyLater(stage.a + me + i, a + i);
        #pragma unroll
        for (int i = 0; i < FOURS; i += THREADS)
            copyLater(stage.b + me + i, b + i);
        // Past the end, the last tiles come again. That
        // costs less than a test around the copies.
        if (round < rounds - 1) {
            a += FOURS;
            b += FOURS;
        }
        endBatch();
    };

    // A warp's lanes stand DOWN by ACROSS, and take
    // their rows and columns four at a time, in turns.
    constexpr int DOWN = 4, ACROSS = 8;
    constexpr int WARPS_ACROSS = TILE / BLOCK / ACROSS;
    const int warp = me / 32, lane = me % 32;
    const int ly = lane / ACROSS, lx = lane % ACROSS;
    const int y = warp / WARPS_ACROSS * DOWN * BLOCK / 4 + ly;
    const int x = warp % WARPS_ACROSS * ACROSS * BLOCK / 4 + lx;
    auto read = [&](const Stage& stage, int p, Term& term) {
        #pragma unroll
        for (int i = 0; i < BLOCK / 4; i++)
            term.a[i] = stage.a[p * TILE / 4 + y + i * DOWN];
        #pragma unroll
        for (int j = 0; j < BLOCK / 4; j++)
            term.b[j] = stage.b[p * TILE / 4 + x + j * ACROSS];
    };

    float sums[BLOCK][BLOCK] = {};
    Term terms[2];
    #pragma unroll
    for (int s = 0; s < STAGES - 1; s++)
        fetch(s, stages[s]);
    awaitBatch();
    read(stages[0], 0, terms[0]);

    int now = 0, spare = STAGES - 1;
    for (int round = 0; round < rounds; round++) {
        #pragma unroll
        for (int p = 0; p < TERMS; p++) {
            if (p == TERMS - 1) {
                awaitBatch();
                spare = now;
                now = now == STAGES - 1 ? 0 : now + 1;
            }
            read(stages[now], (p + 1) % TERMS,
                 terms[(p + 1) % 2]);
            if (p == 0)
                fetch(round + STAGES - 1, stages[spare]);
            const Term& term = terms[p % 2];
            // To and fro, so that each product shares a
            // factor with the one before.
            #pragma unroll
            for (int j = 0; j < BLOCK; j++)
                #pragma unroll
                for (int s = 0; s < BLOCK; s++) {
                    int i = j % 2 ? BLOCK - 1 - s : s;
                    sums[i][j] += part(term.a, i) * part(term.b, j);
                }
        }
    }

    c += (size_t)blockIdx.z * m * n;
    #pragma unroll
    for (int i = 0; i < BLOCK; i++)
        #pragma unroll
        for (int j = 0; j < BLOCK; j += 4) {
            int row = blockIdx.y * TILE
                + 4 * (y + i / 4 * DOWN) + i % 4;
            int col = blockIdx.x * TILE
                + 4 * (x + j / 4 * ACROSS);
            float* to = c + row * n + col;
            const float* s = sums[i] + j;
            #pragma unroll
            for (int d = 0; d < 4; d++)
                if (row < m && col + d < n)
                    to[d] = s[d];
        }
}
