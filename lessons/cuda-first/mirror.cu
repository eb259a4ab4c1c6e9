constexpr int BLOCK = 64;

// Turns each block's 64 values round. It starts whole
// blocks only, so it needs no guard.
__global__ void mirror(const int* ramp, int* mirrored) {
    __shared__ int tile[BLOCK];
    int me = threadIdx.x;
    int i = blockIdx.x * BLOCK + me;

    tile[me] = ramp[i];
    // TODO: task 3.
    mirrored[i] = tile[BLOCK - 1 - me];
}
