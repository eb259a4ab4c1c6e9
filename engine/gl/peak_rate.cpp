#include "gl/peak_rate.h"

#include "base/paths.h"
#include "gl/context.h"
#include "gl/memory.h"
#include "gl/program.h"
#include "gl/stopwatch.h"
#include "kernel/includes.h"

#include <functional>

namespace gpulab::gl {
namespace {

double medianRate(const DeviceInfo& device, std::size_t bytes, const std::function<void()>& work) {
    std::vector<double> times(device.software ? 3 : 9);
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

PeakRate measure(const DeviceInfo& device, std::size_t bytes) {
    const Shape shape = arrayShape(vectorLayout(Scalar::U32, 1), bytes / 4);
    Memory source(shape, nullptr, false);
    Memory sink(arrayShape(shape.element, shape.count / 4), nullptr, false);
    checkErrors("measuring the peak memory rate");
    source.clear("\x35\x9a\xc6\x71");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, source.name());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, sink.name());

    Sources sources;
    const MappedSource text = expandIncludes(shippedPath("shaders/peak_read.comp"), sources);
    PeakRate peak;
    for (const std::size_t loads :
         device.software ? std::vector<std::size_t>{8} : std::vector<std::size_t>{4, 8, 16}) {
        Diagnostics diagnostics;
        const auto program = Program::build(
            {prepareGlsl(text, Stage::Compute, {{"LOADS", fmt::format("{}u", loads)}}, 450)}, diagnostics);
        if (!program)
            throw Error(Fault::Device, diagnostics);
        glUseProgram(program->name());
        const auto groups =
            static_cast<GLuint>(std::min<std::size_t>(bytes / (256 * 16 * loads), device.maxGroups[0]));
        peak.read = std::max(peak.read, medianRate(device, groups * loads * 256 * 16,
                                                   [&] { glDispatchCompute(groups, 1, 1); }));
    }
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
