// out = a * x + y, one thread for each element.
// Arguments take what lesson.json calls by their names.
__global__ void saxpy(unsigned n, float a,
                      const float* x, const float* y,
                      float* out) {
    // TODO: task 1. Only the first block is right.
    unsigned i = threadIdx.x;
    out[i] = a * x[i] + y[i];
}
