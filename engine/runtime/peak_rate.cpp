#include "runtime/peak_rate.h"

#include "base/clock.h"
#include "base/paths.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

double medianRate(Device& device, std::size_t amount, const std::function<void()>& work) {
    return static_cast<double>(amount) /
           medianMs(device, device.info().software ? 3 : 5, Barrier::Kernels, work) * 1e3;
}

std::shared_ptr<const Pipeline> buildShipped(Device& device, const std::string& path,
                                             const Defines& defines) {
    Sources sources;
    Diagnostics diagnostics;
    const auto pipeline =
        device.build({{loadGlsl(shippedPath(path), sources, {.defines = defines})}}, diagnostics);
    if (!pipeline)
        throw Error(Fault::Device, diagnostics);
    return pipeline;
}

/// One way to read the buffer: the kernel, with its chunks shared among each of several group counts.
struct Reader {
    std::shared_ptr<const Pipeline> pipeline;
    std::size_t chunks;
    std::size_t bytes;
    std::vector<std::size_t> groupCounts;
};

Reader makeReader(Device& device, std::size_t bytes, std::size_t threads, std::size_t loads) {
    const auto pipeline =
        buildShipped(device, "shaders/peak_read.comp",
                     {{"THREADS", fmt::format("{}u", threads)}, {"LOADS", fmt::format("{}u", loads)}});
    const DeviceInfo& info = device.info();
    const std::size_t chunkBytes = threads * 16 * loads;
    const std::size_t chunks = bytes / chunkBytes;
    Reader reader{pipeline, chunks, chunks * chunkBytes, {std::min<std::size_t>(chunks, info.maxGroups[0])}};
    // Fewer groups that loop can be faster than a group for each chunk; the best number varies by card.
    if (!info.software)
        for (const std::size_t resident : {2, 3, 4, 8, 32})
            reader.groupCounts.push_back(resident * (info.units > 0 ? info.units : 64));
    return reader;
}

double measureArithmetic(Device& device, Memory& sink) {
    constexpr std::size_t threads = 256, chains = 8, stepsInRound = 16;
    const auto pipeline = buildShipped(device, "shaders/microbenchmarks/arithmetic.comp",
                                       {{"T", "float"},
                                        {"GROUP", std::to_string(threads)},
                                        {"CHAINS", std::to_string(chains)},
                                        {"STEP", "x[i] * a + b"}});
    const std::size_t groups = device.info().software ? 32 : 8448, rounds = device.info().software ? 8 : 64;
    const Bindings bindings{.blocks = {{"Sink", &sink}},
                            .uniforms = {{"rounds", Scalar::U32, {static_cast<double>(rounds)}},
                                         {"one", Scalar::U32, {1}},
                                         {"scale", Scalar::F32, {1}}}};
    return medianRate(device, 2 * groups * threads * rounds * stepsInRound * chains, [&] {
        device.dispatch(*pipeline, bindings, {{groups, 1, 1}});
    });
}

PeakRate measure(Device& device, std::size_t bytes) {
    const bool software = device.info().software;
    const std::unique_ptr<Memory> source = device.create(wordBuffer(bytes), "a buffer to read");
    const std::unique_ptr<Memory> sink = device.create(wordBuffer(bytes / 4), "a buffer to write");
    source->clear("\x35\x9a\xc6\x71");

    std::vector<Reader> readers{makeReader(device, bytes, 256, 8)};
    if (!software)
        for (const auto& [threads, loads] : {std::pair{256, 4}, {256, 16}, {512, 8}})
            readers.push_back(makeReader(device, bytes, threads, loads));

    // A GPU may run at half its rate for its first tens of milliseconds.
    const double end = now() + (software ? 0 : 0.25);
    PeakRate peak;
    do {
        for (const Reader& reader : readers) {
            const Bindings bindings{
                .blocks = {{"Source", source.get()}, {"Sink", sink.get()}},
                .uniforms = {{"chunks", Scalar::U32, {static_cast<double>(reader.chunks)}}}};
            for (const std::size_t groups : reader.groupCounts)
                peak.read = std::max(peak.read, medianRate(device, reader.bytes, [&] {
                                         device.dispatch(*reader.pipeline, bindings, {{groups, 1, 1}});
                                     }));
        }
    } while (now() < end);
    peak.copy = medianRate(device, bytes / 2, [&] { sink->copyFrom(*source); });
    peak.operations = measureArithmetic(device, *sink);
    device.check("measuring the peak rates");
    return peak;
}

} // namespace

PeakRate measurePeakRate(Device& device) {
    const DeviceInfo& info = device.info();
    const std::size_t bytes =
        std::min<std::size_t>(std::size_t{info.software ? 32U : 256U} << 20, info.maxStorageBlockBytes);
    const PeakRate first = measure(device, bytes);
    // A card this fast needs more work to hide the launch, and has the memory for it.
    constexpr double fastCard = 600e9;
    return first.read > fastCard && info.maxStorageBlockBytes >= 4 * bytes ? measure(device, 4 * bytes)
                                                                           : first;
}

} // namespace gpulab
