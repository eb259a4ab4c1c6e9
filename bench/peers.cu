// Times NVIDIA's own libraries on the work that the lessons' top rungs do, and prints JSON.
// Every result is checked against the CPU. The inputs and the CPU's answers are left in the folder given,
// where gpu_goals.py, which builds and runs this, puts the lessons to the same test.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cublas_v2.h>
#include <nppi_filtering_functions.h>
#include <thrust/iterator/counting_iterator.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <functional>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

using HostWords = std::vector<std::uint32_t>;

// These match gpu_goals.py.
int laps = 100; // The command line may lower it.
constexpr int repeats = 21;
constexpr int matrixSide = 16384;
constexpr int valueCount = 1 << 28;
constexpr int stampCount = 1 << 26;
constexpr std::uint32_t stampLimit = 10;
constexpr int imageSide = 8192;

void check(cudaError_t status) {
    if (status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}

void check(NppStatus status) {
    if (status != NPP_SUCCESS)
        throw std::runtime_error("NPP status " + std::to_string(status));
}

void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        throw std::runtime_error("cuBLAS status " + std::to_string(status));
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
    explicit Words(const HostWords& host) : Words(host.size()) {
        check(cudaMemcpy(get(), host.data(), count_ * 4, cudaMemcpyHostToDevice));
    }

    std::uint32_t* get() const { return memory_.get(); }
    HostWords download() const {
        HostWords host(count_);
        check(cudaMemcpy(host.data(), get(), count_ * 4, cudaMemcpyDeviceToHost));
        return host;
    }

private:
    std::size_t count_;
    std::unique_ptr<std::uint32_t, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

HostWords randomWords(std::size_t count) {
    HostWords words(count);
    std::generate(words.begin(), words.end(), std::mt19937(1));
    return words;
}

/// An input, and the CPU's answer to it.
struct Problem {
    HostWords input;
    HostWords answer;
    HostWords second; ///< Another input, of a product.
};

std::uint32_t clampedTexel(const HostWords& image, int x, int y) {
    return image[std::clamp(y, 0, imageSide - 1) * imageSide + std::clamp(x, 0, imageSide - 1)];
}

std::uint32_t edgeAt(const HostWords& image, int x, int y) {
    std::uint32_t texel = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8) {
        const auto channel = [shift](std::uint32_t word) { return int(word >> shift & 255); };
        int edge = 9 * channel(clampedTexel(image, x, y));
        for (int tap = 0; tap < 9; ++tap)
            edge -= channel(clampedTexel(image, x + tap % 3 - 1, y + tap / 3 - 1));
        texel |= std::clamp(edge, 0, 255) << shift;
    }
    return texel;
}

Problem edgesProblem() {
    Problem problem{randomWords(std::size_t{imageSide} * imageSide)};
    for (int y = 0; y < imageSide; ++y)
        for (int x = 0; x < imageSide; ++x)
            problem.answer.push_back(edgeAt(problem.input, x, y));
    return problem;
}

Problem sumProblem() {
    Problem problem{randomWords(valueCount)};
    problem.answer = {std::accumulate(problem.input.begin(), problem.input.end(), std::uint32_t{0})};
    return problem;
}

Problem scanProblem() {
    Problem problem{randomWords(valueCount), HostWords(valueCount)};
    std::exclusive_scan(problem.input.begin(), problem.input.end(), problem.answer.begin(), std::uint32_t{0});
    return problem;
}

Problem listProblem() {
    Problem problem{randomWords(stampCount)};
    for (std::uint32_t i = 0; i < stampCount; ++i) {
        problem.input[i] %= 100;
        if (problem.input[i] < stampLimit)
            problem.answer.push_back(i);
    }
    return problem;
}

template <int count>
Problem sortProblem() {
    Problem problem{randomWords(count)};
    // By counting, since std::sort would take half a minute.
    problem.answer = problem.input;
    HostWords spare(count);
    for (int shift = 0; shift < 32; shift += 8) {
        std::vector<std::size_t> next(256);
        for (const std::uint32_t key : problem.answer)
            ++next[key >> shift & 255];
        std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
        for (const std::uint32_t key : problem.answer)
            spare[next[key >> shift & 255]++] = key;
        problem.answer.swap(spare);
    }
    return problem;
}

template <bool equal>
Problem histogramProblem() {
    Problem problem{equal ? HostWords(valueCount / 4, 0x80808080) : randomWords(valueCount / 4),
                    HostWords(256)};
    for (const std::uint32_t word : problem.input)
        for (int shift = 0; shift < 32; shift += 8)
            ++problem.answer[word >> shift & 255];
    return problem;
}

void forEachRow(int rows, const std::function<void(int)>& work) {
    const int count = static_cast<int>(std::thread::hardware_concurrency());
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < count; ++thread)
        threads.emplace_back([&, thread] {
            for (int row = rows * thread / count; row < rows * (thread + 1) / count; ++row)
                work(row);
        });
}

/// Multiples of 1/32, so that sums of their products are exact in any order.
HostWords coarseFloats(std::size_t count, unsigned seed) {
    HostWords words(count);
    std::mt19937 random(seed);
    for (std::uint32_t& word : words)
        word = std::bit_cast<std::uint32_t>(static_cast<float>(random() % 64) / 32 - 1);
    return words;
}

Problem transposeProblem() {
    Problem problem{coarseFloats(valueCount, 1), HostWords(valueCount)};
    forEachRow(matrixSide / 16, [&](int band) {
        for (int x = 0; x < matrixSide; ++x)
            for (int y = 16 * band; y < 16 * band + 16; ++y)
                problem.answer[y * matrixSide + x] = problem.input[x * matrixSide + y];
    });
    return problem;
}

/// The inputs have the spare rows that the lesson's buffers have.
template <int side>
Problem productProblem() {
    Problem problem{coarseFloats(std::size_t{side + (side % 16 != 0)} * side, 1),
                    HostWords(std::size_t{side} * side),
                    coarseFloats(std::size_t{(side + 15) / 16 * 16} * side, 2)};
    forEachRow(side, [&](int row) {
        std::vector<float> sums(side);
        for (int p = 0; p < side; ++p) {
            const auto factor = std::bit_cast<float>(problem.input[row * side + p]);
            const std::uint32_t* terms = &problem.second[p * side];
            for (int col = 0; col < side; ++col)
                sums[col] += factor * std::bit_cast<float>(terms[col]);
        }
        std::ranges::transform(sums, &problem.answer[row * side], std::bit_cast<std::uint32_t, float>);
    });
    return problem;
}

void checkAnswer(const HostWords& found, const Problem& problem) {
    if (found != problem.answer)
        throw std::runtime_error("the result differs from the CPU's");
}

/// As gpulab times a rung: laps queued back to back with a timestamp after each, and the median of their
/// mean. So the host's time to launch them does not count.
double medianMs(const std::function<void()>& work) {
    std::vector<cudaEvent_t> marks(laps + 1);
    for (cudaEvent_t& mark : marks)
        check(cudaEventCreate(&mark));
    std::vector<float> times(repeats);
    for (float& time : times) {
        for (cudaEvent_t mark : marks) {
            work();
            check(cudaEventRecord(mark));
        }
        check(cudaEventSynchronize(marks.back()));
        check(cudaEventElapsedTime(&time, marks.front(), marks.back()));
    }
    for (cudaEvent_t mark : marks)
        check(cudaEventDestroy(mark));
    std::sort(times.begin(), times.end());
    return times[repeats / 2] / laps;
}

/// Times `call(scratch, bytes of scratch)`, which without scratch only says how much it needs.
double timeCub(const std::function<cudaError_t(void*, std::size_t&)>& call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    const Words scratch(bytes / 4 + 1);
    return medianMs([&] { check(call(scratch.get(), bytes)); });
}

double cubSum(const Problem& problem) {
    const Words values(problem.input);
    const Words total(1);
    const double ms = timeCub([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, values.get(), total.get(), valueCount);
    });
    checkAnswer(total.download(), problem);
    return ms;
}

double cubScan(const Problem& problem) {
    const Words values(problem.input);
    const Words result(valueCount);
    const double ms = timeCub([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.get(), result.get(), valueCount);
    });
    checkAnswer(result.download(), problem);
    return ms;
}

double cubSort(const Problem& problem) {
    const Words keys(problem.input);
    const Words sorted(problem.input.size());
    const double ms = timeCub([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.get(), sorted.get(),
                                              static_cast<int>(problem.input.size()));
    });
    checkAnswer(sorted.download(), problem);
    return ms;
}

double cubHistogram(const Problem& problem) {
    const Words words(problem.input);
    const Words bins(256);
    const double ms = timeCub([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes,
                                                   reinterpret_cast<const unsigned char*>(words.get()),
                                                   bins.get(), 257, 0, 256, valueCount);
    });
    checkAnswer(bins.download(), problem);
    return ms;
}

/// Times `call(handle, first input, second input, result)`. cuBLAS's default for floats uses no tensor cores.
template <class Call>
double timeCublas(const Problem& problem, Call call) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    const Words first(problem.input);
    const Words second(problem.second.empty() ? HostWords(1) : problem.second);
    const Words result(problem.answer.size());
    const auto floats = [](const Words& words) { return reinterpret_cast<float*>(words.get()); };
    const double ms = medianMs([&] { check(call(handle, floats(first), floats(second), floats(result))); });
    checkAnswer(result.download(), problem);
    check(cublasDestroy(handle));
    return ms;
}

constexpr float one = 1;
constexpr float zero = 0;

template <int side>
double cublasProduct(const Problem& problem) {
    // It takes columns for rows, so the factors change places.
    return timeCublas(problem, [](cublasHandle_t handle, const float* a, const float* b, float* c) {
        return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, b, side, a, side, &zero,
                           c, side);
    });
}

double cublasTranspose(const Problem& problem) {
    return timeCublas(problem, [](cublasHandle_t handle, const float* a, const float*, float* c) {
        return cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, matrixSide, matrixSide, &one, a, matrixSide,
                           &zero, c, matrixSide, c, matrixSide);
    });
}

double plainCopy(const Problem& problem) {
    const Words from(problem.input);
    const Words to(valueCount);
    return medianMs(
        [&] { check(cudaMemcpyAsync(to.get(), from.get(), 4UL * valueCount, cudaMemcpyDeviceToDevice)); });
}

struct StampPasses {
    __device__ bool operator()(std::uint32_t stamp) const { return stamp < stampLimit; }
};

struct TilePasses {
    const std::uint32_t* stamps;
    __device__ bool operator()(std::uint32_t tile) const { return StampPasses{}(stamps[tile]); }
};

/// With `flagged`, CUB loads the stamps itself, and so may do it better than the predicate does.
template <bool flagged>
double cubSelect(const Problem& problem) {
    const Words stamps(problem.input);
    const Words list(stampCount);
    const Words listed(1);
    const thrust::counting_iterator<std::uint32_t> tiles(0);
    const double ms = timeCub([&](void* scratch, std::size_t& bytes) {
        if constexpr (flagged)
            return cub::DeviceSelect::FlaggedIf(scratch, bytes, tiles, stamps.get(), list.get(), listed.get(),
                                                stampCount, StampPasses{});
        else
            return cub::DeviceSelect::If(scratch, bytes, tiles, list.get(), listed.get(), stampCount,
                                         TilePasses{stamps.get()});
    });
    HostWords found = list.download();
    found.resize(listed.download()[0]);
    checkAnswer(found, problem);
    return ms;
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
double timeEdges(const Problem& problem, bool padded, Filter filter) {
    const HostWords& image = problem.input;
    // This much on each side keeps the rows aligned.
    const int left = padded ? 128 : 0;
    const int top = padded ? 1 : 0;
    const int pitch = imageSide + 2 * left;
    HostWords host;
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
    // Alpha is not compared: gpulab writes 1, and NPP filters it or leaves it.
    HostWords found = edges.download();
    for (std::uint32_t& texel : found)
        texel |= 0xff000000;
    checkAnswer(found, problem);
    return ms;
}

constexpr NppiSize wholeImage{imageSide, imageSide};

template <auto laplace>
double nppClamped(const Problem& problem) {
    return timeEdges(problem, false,
                     [](const Npp8u* source, int step, Npp8u* edges, NppStreamContext context) {
                         return laplace(source, step, wholeImage, {0, 0}, edges, imageSide * 4, wholeImage,
                                        NPP_MASK_SIZE_3_X_3, NPP_BORDER_REPLICATE, context);
                     });
}

template <auto laplace>
double nppPadded(const Problem& problem) {
    return timeEdges(
        problem, true, [](const Npp8u* source, int step, Npp8u* edges, NppStreamContext context) {
            return laplace(source, step, edges, imageSide * 4, wholeImage, NPP_MASK_SIZE_3_X_3, context);
        });
}

struct Peer {
    const char* name;
    double (*medianMs)(const Problem&);
};

struct Work {
    std::string name;
    Problem (*problem)();
    std::vector<Peer> peers;
};

const Work works[] = {
    {"sum", sumProblem, {{"cub::DeviceReduce::Sum", cubSum}}},
    {"scan", scanProblem, {{"cub::DeviceScan::ExclusiveSum", cubScan}}},
    {"sort", sortProblem<valueCount>, {{"cub::DeviceRadixSort", cubSort}}},
    {"sort-small", sortProblem<1 << 24>, {{"cub::DeviceRadixSort", cubSort}}},
    {"histogram-flat", histogramProblem<false>, {{"cub::DeviceHistogram", cubHistogram}}},
    {"histogram-equal", histogramProblem<true>, {{"cub::DeviceHistogram", cubHistogram}}},
    {"transpose", transposeProblem, {{"cublasSgeam", cublasTranspose}, {"copy", plainCopy}}},
    {"product-4096", productProblem<4096>, {{"cublasSgemm", cublasProduct<4096>}}},
    {"product-2048", productProblem<2048>, {{"cublasSgemm", cublasProduct<2048>}}},
    {"product-3001", productProblem<3001>, {{"cublasSgemm", cublasProduct<3001>}}},
    {"list",
     listProblem,
     {{"cub::DeviceSelect::If", cubSelect<false>}, {"cub::DeviceSelect::FlaggedIf", cubSelect<true>}}},
    {"edges",
     edgesProblem,
     {{"nppiFilterLaplaceBorder_8u_C4R", nppClamped<nppiFilterLaplaceBorder_8u_C4R_Ctx>},
      {"nppiFilterLaplaceBorder_8u_AC4R", nppClamped<nppiFilterLaplaceBorder_8u_AC4R_Ctx>},
      {"nppiFilterLaplace_8u_C4R, padded", nppPadded<nppiFilterLaplace_8u_C4R_Ctx>}}},
};

void save(const std::string& path, const HostWords& words) {
    std::ofstream file(path, std::ios::binary);
    if (!file.write(reinterpret_cast<const char*>(words.data()), words.size() * 4).flush())
        throw std::runtime_error("cannot write " + path);
}

void run(const Work& work, const std::string& folder) {
    const cudaDeviceProp device = deviceProperties();
    const Problem problem = work.problem();
    save(folder + "/input.bin", problem.input);
    save(folder + "/answer.bin", problem.answer);
    save(folder + "/second.bin", problem.second);
    std::string json = std::string("{\"device\":\"") + device.name +
                       "\",\"multiprocessors\":" + std::to_string(device.multiProcessorCount) + ",\"ms\":{";
    for (const Peer& peer : work.peers)
        try {
            json += std::string("\"") + peer.name + "\":" + std::to_string(peer.medianMs(problem)) + ",";
        } catch (const std::exception& error) {
            throw std::runtime_error(std::string(peer.name) + ": " + error.what());
        }
    json.back() = '}';
    std::printf("%s}\n", json.c_str());
}

} // namespace

int main(int count, char** arguments) {
    try {
        for (const Work& work : works)
            if (count == 4 && work.name == arguments[1]) {
                laps = std::stoi(arguments[3]);
                run(work, arguments[2]);
                return 0;
            }
        throw std::runtime_error("usage: peers WORK FOLDER LAPS");
    } catch (const std::exception& error) {
        std::fprintf(stderr, "peers: %s\n", error.what());
        return 1;
    }
}
