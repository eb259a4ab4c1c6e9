// Times NVIDIA's own libraries on the work that the lessons' tuned kernels do, and prints JSON.
// Every result is checked against the CPU first. gpu_goals.py builds and runs this.
#include <cub/device/device_reduce.cuh>
#include <nppi_filtering_functions.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int warmUps = 10;
constexpr int repeats = 101;
constexpr int sumCount = 1 << 28;
constexpr int imageSide = 8192;

void check(cudaError_t status) {
    if (status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}

void check(NppStatus status) {
    if (status != NPP_SUCCESS)
        throw std::runtime_error("NPP status " + std::to_string(status));
}

/// Device memory, in 32-bit words.
class Words {
public:
    explicit Words(std::size_t count) : count_(count) {
        void* memory = nullptr;
        check(cudaMalloc(&memory, count * 4));
        memory_.reset(static_cast<std::uint32_t*>(memory));
        check(cudaMemset(memory, 0, count * 4));
    }
    explicit Words(const std::vector<std::uint32_t>& host) : Words(host.size()) {
        check(cudaMemcpy(get(), host.data(), count_ * 4, cudaMemcpyHostToDevice));
    }

    std::uint32_t* get() const { return memory_.get(); }
    std::vector<std::uint32_t> download() const {
        std::vector<std::uint32_t> host(count_);
        check(cudaMemcpy(host.data(), get(), count_ * 4, cudaMemcpyDeviceToHost));
        return host;
    }

private:
    std::size_t count_;
    std::unique_ptr<std::uint32_t, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

std::vector<std::uint32_t> randomWords(std::size_t count) {
    std::vector<std::uint32_t> words(count);
    std::generate(words.begin(), words.end(), std::mt19937(1));
    return words;
}

double medianMs(const std::function<void()>& work) {
    std::vector<cudaEvent_t> marks(repeats + 1);
    for (cudaEvent_t& mark : marks)
        check(cudaEventCreate(&mark));
    // The runs queue up back to back, so the time to launch them does not count against the peer.
    for (int run = 0; run < warmUps; ++run)
        work();
    check(cudaEventRecord(marks[0]));
    for (int run = 1; run <= repeats; ++run) {
        work();
        check(cudaEventRecord(marks[run]));
    }
    check(cudaEventSynchronize(marks.back()));
    std::vector<float> times(repeats);
    for (int run = 0; run < repeats; ++run)
        check(cudaEventElapsedTime(&times[run], marks[run], marks[run + 1]));
    for (cudaEvent_t mark : marks)
        check(cudaEventDestroy(mark));
    std::sort(times.begin(), times.end());
    return times[repeats / 2];
}

double cubSum() {
    const std::vector<std::uint32_t> host = randomWords(sumCount);
    const Words values(host);
    const Words total(1);
    std::size_t scratchBytes = 0;
    check(cub::DeviceReduce::Sum(nullptr, scratchBytes, values.get(), total.get(), sumCount));
    const Words scratch(scratchBytes / 4 + 1);
    const double ms = medianMs([&] {
        check(cub::DeviceReduce::Sum(scratch.get(), scratchBytes, values.get(), total.get(), sumCount));
    });
    if (total.download()[0] != std::accumulate(host.begin(), host.end(), std::uint32_t{0}))
        throw std::runtime_error("the sum is wrong");
    return ms;
}

std::uint32_t clampedTexel(const std::vector<std::uint32_t>& image, int x, int y) {
    return image[std::clamp(y, 0, imageSide - 1) * imageSide + std::clamp(x, 0, imageSide - 1)];
}

/// Alpha is not compared: gpulab writes 1, and NPP filters it or leaves it.
void checkEdges(const std::vector<std::uint32_t>& image, const std::vector<std::uint32_t>& edges) {
    for (int y = 0; y < imageSide; ++y)
        for (int x = 0; x < imageSide; ++x)
            for (int shift = 0; shift < 24; shift += 8) {
                const auto channel = [shift](std::uint32_t texel) { return int(texel >> shift & 255); };
                int edge = 9 * channel(clampedTexel(image, x, y));
                for (int tap = 0; tap < 9; ++tap)
                    edge -= channel(clampedTexel(image, x + tap % 3 - 1, y + tap / 3 - 1));
                if (channel(edges[y * imageSide + x]) != std::clamp(edge, 0, 255))
                    throw std::runtime_error("wrong at " + std::to_string(x) + ", " + std::to_string(y));
            }
}

cudaDeviceProp deviceProperties() {
    cudaDeviceProp device{};
    check(cudaGetDeviceProperties(&device, 0));
    return device;
}

NppStreamContext nppContext() {
    const cudaDeviceProp device = deviceProperties();
    NppStreamContext context{};
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
}

/// Times `filter(source, bytes per source row, edges, context)`. With `padded`, the source comes with its
/// border already repeated around it, for filters that do not clamp.
template <class Filter>
double timeEdges(bool padded, Filter filter) {
    const std::vector<std::uint32_t> image = randomWords(std::size_t{imageSide} * imageSide);
    // This much on each side keeps the rows aligned.
    const int left = padded ? 128 : 0;
    const int top = padded ? 1 : 0;
    const int pitch = imageSide + 2 * left;
    std::vector<std::uint32_t> host;
    for (int y = -top; y < imageSide + top; ++y)
        for (int x = -left; x < imageSide + left; ++x)
            host.push_back(clampedTexel(image, x, y));

    const Words source(host);
    const Words edges(image.size());
    const NppStreamContext context = nppContext();
    const double ms = medianMs([&] {
        check(filter(reinterpret_cast<const Npp8u*>(source.get() + top * pitch + left), pitch * 4,
                     reinterpret_cast<Npp8u*>(edges.get()), context));
    });
    checkEdges(image, edges.download());
    return ms;
}

constexpr NppiSize wholeImage{imageSide, imageSide};

template <auto laplace>
double nppClamped() {
    return timeEdges(false, [](const Npp8u* source, int step, Npp8u* edges, NppStreamContext context) {
        return laplace(source, step, wholeImage, {0, 0}, edges, imageSide * 4, wholeImage,
                       NPP_MASK_SIZE_3_X_3, NPP_BORDER_REPLICATE, context);
    });
}

template <auto laplace>
double nppPadded() {
    return timeEdges(true, [](const Npp8u* source, int step, Npp8u* edges, NppStreamContext context) {
        return laplace(source, step, edges, imageSide * 4, wholeImage, NPP_MASK_SIZE_3_X_3, context);
    });
}

struct Peer {
    const char* work; ///< Peers of the same work compete, and the fastest counts.
    const char* name;
    double (*medianMs)();
};

const Peer peers[] = {
    {"sum", "cub::DeviceReduce::Sum", cubSum},
    {"edges", "nppiFilterLaplaceBorder_8u_C4R", nppClamped<nppiFilterLaplaceBorder_8u_C4R_Ctx>},
    {"edges", "nppiFilterLaplaceBorder_8u_AC4R", nppClamped<nppiFilterLaplaceBorder_8u_AC4R_Ctx>},
    {"edges", "nppiFilterLaplace_8u_C4R, padded", nppPadded<nppiFilterLaplace_8u_C4R_Ctx>},
};

} // namespace

int main() {
    const char* step = "opening the device";
    try {
        const cudaDeviceProp device = deviceProperties();
        std::string json = std::string("{\"device\":\"") + device.name +
                           "\",\"multiprocessors\":" + std::to_string(device.multiProcessorCount) +
                           ",\"peers\":[";
        for (const Peer& peer : peers) {
            step = peer.name;
            json += std::string("{\"work\":\"") + peer.work + "\",\"name\":\"" + peer.name +
                    "\",\"median_ms\":" + std::to_string(peer.medianMs()) + "},";
        }
        json.back() = ']';
        std::printf("%s}\n", json.c_str());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "peers: %s: %s\n", step, error.what());
        return 1;
    }
}
