// Before rungs 4 and 5: lays A and B out as the tiles
// will be read, term by term, and fills them up with 0.
// With PARTS at 7, it makes Strassen's factors.
#include "shape.cuh"

struct Matrix {
    const float* numbers;
    int rows, cols;

    __device__ float at(int row, int col) const {
        return row < rows && col < cols
            ? numbers[row * cols + col] : 0;
    }

    // The same place in each quarter.
    __device__ float4 quarters(int row, int col) const {
        int down = (rows + 1) / 2, right = (cols + 1) / 2;
        if (row >= down || col >= right)
            return make_float4(0, 0, 0, 0);
        return make_float4(
            at(row, col), at(row, col + right),
            at(row + down, col), at(row + down, col + right));
    }
};

// Where term p of a row of A, or of a column of B, goes.
__device__ int placeOf(int part, int line, int p, int terms) {
    int tile = part * gridDim.x * 32 / TILE + line / TILE;
    return (tile * terms + p) * TILE + line % TILE;
}

// Blocks of 32 x 8 threads take 32 rows by 32 terms, and
// turn them as in the transpose lesson.
extern "C" __global__
void packA(const float* __restrict__ a,
           float* __restrict__ packed_a,
           int m, int k, int terms) {
    __shared__ float tile[PARTS][32][33];
    const Matrix matrix{a, m, k};
    const int x = threadIdx.x;
    const int row = blockIdx.x * 32, p = blockIdx.y * 32;
    #pragma unroll
    for (int i = 0; i < 32; i += 8) {
        const int y = threadIdx.y + i;
#if PARTS == 1
        const float parts[] = {matrix.at(row + y, p + x)};
#else
        const float4 q = matrix.quarters(row + y, p + x);
        const float parts[] = {q.x + q.w, q.z + q.w, q.x, q.w,
                               q.x + q.y, q.z - q.x, q.y - q.w};
#endif
        for (int part = 0; part < PARTS; part++)
            tile[part][y][x] = parts[part];
    }
    __syncthreads();
    #pragma unroll
    for (int i = 0; i < 32; i += 8) {
        const int y = threadIdx.y + i;
        for (int part = 0; part < PARTS; part++)
            if (p + y < terms)
                packed_a[placeOf(part, row + x, p + y, terms)] =
                    tile[part][x][y];
    }
}

extern "C" __global__
void packB(const float* __restrict__ b,
           float* __restrict__ packed_b,
           int n, int k, int terms) {
    const Matrix matrix{b, k, n};
    const int col = blockIdx.x * 32 + threadIdx.x;
    #pragma unroll
    for (int i = 0; i < 32; i += 8) {
        const int p = blockIdx.y * 32 + threadIdx.y + i;
#if PARTS == 1
        const float parts[] = {matrix.at(p, col)};
#else
        const float4 q = matrix.quarters(p, col);
        const float parts[] = {q.x + q.w, q.x, q.y - q.w,
            q.z - q.x, q.w, q.x + q.y, q.z + q.w};
#endif
        for (int part = 0; part < PARTS; part++)
            if (p < terms)
                packed_b[placeOf(part, col, p, terms)] =
                    parts[part];
    }
}
