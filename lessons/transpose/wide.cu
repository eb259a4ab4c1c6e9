// Rung 4: tiles of 64 x 64, so that each row of one is
// 256 bytes, and eight loads in flight for each thread.
constexpr unsigned TILE = 64, ROWS = 8;

extern "C" __global__ __launch_bounds__(TILE * ROWS)
void wide(const float* __restrict__ source,
          float* __restrict__ result,
          unsigned width, unsigned height) {
    __shared__ float tile[TILE][TILE + 1];
    const unsigned x = threadIdx.x, y = threadIdx.y;
    // Blocks that run together write whole rows.
    const unsigned top = blockIdx.x * TILE;
    const unsigned left = blockIdx.y * TILE;

    float values[TILE / ROWS];
    #pragma unroll
    for (unsigned i = 0; i < TILE / ROWS; i++) {
        unsigned row = top + y + i * ROWS;
        values[i] = row < height && left + x < width
            ? source[row * width + left + x] : 0;
    }
    #pragma unroll
    for (unsigned i = 0; i < TILE / ROWS; i++)
        tile[y + i * ROWS][x] = values[i];
    __syncthreads();

    #pragma unroll
    for (unsigned i = 0; i < TILE; i += ROWS)
        if (left + y + i < width && top + x < height)
            result[(left + y + i) * height + top + x] =
                tile[x][y + i];
}
