// A class and a template, as in any C++. Functions that
// a kernel calls are marked __device__.
struct Complex {
    float re, im;

    __device__ Complex squared() const {
        return {re * re - im * im, 2 * re * im};
    }
    __device__ Complex operator+(Complex z) const {
        return {re + z.re, im + z.im};
    }
};

// From 0, if z flies off at once, to 1, if it stays.
template <int Steps>
__device__ float staying(Complex z, Complex c) {
    int step = 0;
    for (; step < Steps; step++) {
        if (z.re * z.re + z.im * z.im > 4)
            break;
        z = z.squared() + c;
    }
    return float(step) / Steps;
}

__global__ void julia(uchar4* picture, int width,
                      int height, float2 c) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    Complex z = {(2 * x - width) * 1.0f / height,
                 (2 * y - height) * 1.0f / height};
    float t = staying<48>(z, {c.x, c.y});
    uchar4 colour = make_uchar4(
        20 + 235 * t, 24 + 200 * t * t,
        70 + 500 * t * (1 - t), 255);
    // TODO: task 2. Every row lands on the first.
    picture[x] = colour;
}
