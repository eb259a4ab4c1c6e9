// Times the CUDA lessons' solutions, and checks their results. cuda_goals.py builds it with nvcc and with
// gpulab.
#include "julia.cu"
#include "saxpy.cu"
#include "shuffle.cu"
#include "stride.cu"
#include "tree.cu"
#include "vote.cu"
namespace first {
#include "mirror.cu"
}

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

constexpr unsigned count = 1 << 26, blocks = count / BLOCK;
constexpr int side = 4096;

template <class T>
T* onDevice(const std::vector<T>& values) {
    T* memory = nullptr;
    cudaMalloc(&memory, values.size() * sizeof(T));
    cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return memory;
}

template <class T>
T at(const T* element) {
    T value;
    cudaMemcpy(&value, element, sizeof(T), cudaMemcpyDeviceToHost);
    return value;
}

/// Prints the median of 11 runs of 10 laps, per lap, if the first launch gave the right result.
template <class Launch, class Check>
void measure(const char* name, Launch launch, Check isRight) {
    launch();
    if (!isRight() || cudaGetLastError() != cudaSuccess) {
        std::fprintf(stderr, "%s is wrong\n", name);
        std::exit(1);
    }
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    std::vector<float> times(11);
    for (float& ms : times) {
        cudaEventRecord(start);
        for (int lap = 0; lap < 10; ++lap)
            launch();
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&ms, start, end);
    }
    std::sort(times.begin(), times.end());
    std::printf("%s %f\n", name, times[times.size() / 2] / 10);
}

int main() {
    std::vector<int> numbers(count);
    for (unsigned i = 0; i < count; ++i)
        numbers[i] = static_cast<int>(i * 2654435761U >> 25) - 64;
    const int sum = std::accumulate(numbers.begin(), numbers.end(), 0);
    const auto positives = std::count_if(numbers.begin(), numbers.end(), [](int x) { return x > 0; });
    int *values = onDevice(numbers), *mirrored = onDevice(numbers), *sums = onDevice(std::vector<int>(4));
    const std::vector<float> twos(count, 2);
    float *x = onDevice(twos), *y = onDevice(twos), *out = onDevice(twos);
    uchar4* picture = onDevice(std::vector<uchar4>(side * side));

    measure(
        "saxpy", [&] { saxpy<<<blocks, BLOCK>>>(count, 3, x, y, out); },
        [&] { return at(out + count - 1) == 8; });
    // With this c, the centre stays for ever.
    measure(
        "julia",
        [&] {
            julia<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(picture, side, side, {-0.8F, 0});
        },
        [&] { return at(picture + side * side / 2 + side / 2).x == 255; });
    measure(
        "mirror", [&] { first::mirror<<<count / 64, 64>>>(values, mirrored); },
        [&] { return at(mirrored + 64) == numbers[127]; });
    measure(
        "tree", [&] { tree<<<blocks, BLOCK>>>(values, count, sums); }, [&] { return at(sums) == sum; });
    measure(
        "shuffle", [&] { shuffle<<<blocks, BLOCK>>>(values, count, sums); },
        [&] { return at(sums + 1) == sum; });
    measure(
        "stride", [&] { stride<<<1056, BLOCK>>>(values, count, sums); }, [&] { return at(sums + 2) == sum; });
    measure(
        "vote", [&] { vote<<<blocks, BLOCK>>>(values, count, sums + 3); },
        [&] { return at(sums + 3) == positives; });
}
