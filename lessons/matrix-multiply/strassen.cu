// Rung 5, last step: the four quarters of the product,
// from Strassen's seven half-size products.
extern "C" __global__
void join(const float* __restrict__ products,
          float* __restrict__ c, int m, int n) {
    const int down = (m + 1) / 2, right = (n + 1) / 2;
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= down || col >= right)
        return;
    float p[7];
    #pragma unroll
    for (int i = 0; i < 7; i++)
        p[i] = products[(i * down + row) * right + col];
    auto store = [&](int y, int x, float value) {
        if (y < m && x < n)
            c[y * n + x] = value;
    };
    store(row, col, p[0] + p[3] - p[4] + p[6]);
    store(row, col + right, p[2] + p[4]);
    store(row + down, col, p[1] + p[3]);
    store(row + down, col + right, p[0] - p[1] + p[2] + p[5]);
}
