// out = a * x + y, one thread for each element.
// Arguments take what lesson.json calls by their names.
__global__ void saxpy(unsigned n, float a,
                      const float* x, const float* y,
                      float* out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    out[i] = a * x[i] + y[i];
}
