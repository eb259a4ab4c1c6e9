#include "device/gl/peak_rate.h"

#include "base/clock.h"
#include "base/paths.h"
#include "device/gl/context.h"
#include "device/gl/memory.h"
#include "device/gl/program.h"
#include "device/gl/stopwatch.h"

#include <functional>

namespace gpulab::gl {
namespace {

double medianRate(const DeviceInfo& device, std::size_t bytes, const std::function<void()>& work) {
    std::vector<double> times(device.software ? 3 : 5);
    Stopwatch stopwatch(device.software);
    for (std::size_t run = 0; run < times.size(); ++run) {
        stopwatch.resume();
        work();
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        stopwatch.lap(run);
    }
    stopwatch.collect(times);
    std::sort(times.begin(), times.end());
    return static_cast<double>(bytes) / times[times.size() / 2] * 1e3;
}

/// How many multiprocessors the GPU has, or a guess where the driver does not tell.
std::size_t multiprocessors() {
    constexpr GLenum smCountNv = 0x933B;
    GLint extensions = 0;
    GLint count = 64;
    glGetIntegerv(GL_NUM_EXTENSIONS, &extensions);
    for (GLint i = 0; i < extensions; ++i)
        if (reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)) ==
            std::string_view("GL_NV_shader_thread_group"))
            glGetIntegerv(smCountNv, &count);
    return std::max(count, 1);
}

/// One way to read the buffer: the kernel, with its chunks shared among each of several group counts.
struct Reader {
    Program program;
    std::size_t bytes;
    std::vector<std::size_t> groupCounts;
};

Reader makeReader(const DeviceInfo& device, std::size_t bytes, std::size_t threads, std::size_t loads) {
    Sources sources;
    const Defines defines{{"THREADS", fmt::format("{}u", threads)}, {"LOADS", fmt::format("{}u", loads)}};
    Diagnostics diagnostics;
    std::optional<Program> program = Program::build(
        {loadGlsl(shippedPath("shaders/peak_read.comp"), sources, {.defines = defines})}, diagnostics);
    if (!program)
        throw Error(Fault::Device, diagnostics);
    const std::size_t chunkBytes = threads * 16 * loads;
    const std::size_t chunks = bytes / chunkBytes;
    program->set("chunks", {static_cast<double>(chunks)});

    Reader reader{
        std::move(*program), chunks * chunkBytes, {std::min<std::size_t>(chunks, device.maxGroups[0])}};
    // Fewer groups that loop can be faster than a group for each chunk; the best number varies by card.
    if (!device.software)
        for (const std::size_t resident : {2, 3, 4, 8, 32})
            reader.groupCounts.push_back(resident * multiprocessors());
    return reader;
}

PeakRate measure(const DeviceInfo& device, std::size_t bytes) {
    const Shape shape = arrayShape(vectorLayout(Scalar::U32, 1), bytes / 4);
    Memory source(shape, nullptr, false);
    Memory sink(arrayShape(shape.element, shape.count / 4), nullptr, false);
    checkErrors("measuring the peak memory rate");
    source.clear("\x35\x9a\xc6\x71");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, source.name());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, sink.name());

    std::vector<Reader> readers;
    readers.push_back(makeReader(device, bytes, 256, 8));
    if (!device.software)
        for (const auto& [threads, loads] : {std::pair{256, 4}, {256, 16}, {512, 8}})
            readers.push_back(makeReader(device, bytes, threads, loads));

    // A GPU may run at half its rate for its first tens of milliseconds.
    const double end = now() + (device.software ? 0 : 0.25);
    PeakRate peak;
    do {
        for (const Reader& reader : readers) {
            glUseProgram(reader.program.name());
            for (const std::size_t groups : reader.groupCounts)
                peak.read = std::max(peak.read, medianRate(device, reader.bytes, [&] {
                                         glDispatchCompute(static_cast<GLuint>(groups), 1, 1);
                                     }));
        }
    } while (now() < end);
    peak.copy = medianRate(device, bytes / 2, [&] { sink.copyFrom(source); });
    glUseProgram(0);
    checkErrors("measuring the peak memory rate");
    return peak;
}

} // namespace

PeakRate measurePeakRate(const DeviceInfo& device) {
    const std::size_t bytes =
        std::min<std::size_t>(std::size_t{device.software ? 32U : 256U} << 20, device.maxStorageBlockBytes);
    const PeakRate first = measure(device, bytes);
    // A card this fast needs more work to hide the launch, and has the memory for it.
    constexpr double fastCard = 600e9;
    return first.read > fastCard && device.maxStorageBlockBytes >= 4 * bytes ? measure(device, 4 * bytes)
                                                                             : first;
}

} // namespace gpulab::gl
