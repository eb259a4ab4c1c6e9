// Each argument takes what lesson.json calls
// by its name.
__global__ void scale(const float* values,
                      float* result,
                      unsigned n, float factor) {
    unsigned i = blockIdx.x * blockDim.x
               + threadIdx.x;
    if (i >= n)
        return;
    // Task 1: multiply by the factor.
    result[i] = values[i] * factor;
}
