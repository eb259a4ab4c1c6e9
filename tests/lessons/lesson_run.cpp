#include "lesson_run.h"
#include "base/platform/platform.h"
#include "formats/data_file.h"
#include "runtime/devices.h"

#include <cmath>

namespace gpulab::test {

Devices& sharedDevice() {
    // Never destroyed, since the driver may be gone by the time that statics are.
    static auto* device = new Devices(platform::environment("GPULAB_TEST_DEVICE"));
    return *device;
}

bool deviceHasOpenCl() {
    return sharedDevice().openCl() != nullptr;
}

double Picture::at(int x, int y, int channel) const {
    return numbers[(std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)) * 4 + channel];
}

Picture laplacian(const Picture& picture) {
    Picture edges{picture.width, picture.height};
    for (int y = 0; y < picture.height; ++y)
        for (int x = 0; x < picture.width; ++x) {
            for (int channel = 0; channel < 3; ++channel) {
                double edge = 0;
                for (int tap = 0; tap < 9; ++tap)
                    edge += (tap == 4 ? 8 : -1) * picture.at(x + tap % 3 - 1, y + tap / 3 - 1, channel);
                edges.numbers.push_back(std::clamp(edge, 0.0, 1.0));
            }
            edges.numbers.push_back(1);
        }
    return edges;
}

std::string firstDifference(const Picture& found, const Picture& expected, double absolute, double relative) {
    if (found.width != expected.width || found.height != expected.height)
        return fmt::format("the size is {}x{}, not {}x{}", found.width, found.height, expected.width,
                           expected.height);
    for (std::size_t i = 0; i < expected.numbers.size(); ++i) {
        const double wanted = expected.numbers[i];
        if (!(std::abs(found.numbers[i] - wanted) <= absolute + relative * std::abs(wanted)))
            return fmt::format("channel {} at ({}, {}) is {}, not {}", i % 4, i / 4 % found.width,
                               i / 4 / found.width, found.numbers[i], wanted);
    }
    return "";
}

LessonRun::LessonRun(const std::string& name, Version version)
    : request{.path = name, .solution = version == Version::Solution}, runtime(sharedDevice()) {}

void LessonRun::setPicture(const std::string& resource, const Picture& picture, Scalar stored) {
    Data data(imageShape(stored, 4, picture.width, picture.height));
    for (std::size_t i = 0; i < picture.numbers.size(); ++i)
        storeScalar(stored, data.at(0) + i * sizeOf(stored), picture.numbers[i]);
    request.inputs[resource] = folder_.path(fmt::format("{}.npy", ++files_));
    writeDataFile(request.inputs[resource], data);
}

void LessonRun::setBytes(const std::string& resource, const std::string& bytes) {
    request.inputs[resource] = folder_.write(fmt::format("{}.bin", ++files_), bytes);
}

LessonInfo LessonRun::start(const Params& params) {
    request.params = params;
    const LoadReport report = runtime.load(request);
    if (!report.diagnostics.empty() || !report.lesson)
        throw Error(report.fault, report.diagnostics);
    runtime.advance({});
    return *report.lesson;
}

Picture LessonRun::picture(const Probe& probe) {
    const std::shared_ptr<const Data> data = runtime.read(probe);
    const Scalar stored = data->shape.element.scalar;
    Picture picture{data->shape.width, data->shape.height};
    for (std::size_t i = 0; i < data->shape.count * 4; ++i)
        picture.numbers.push_back(loadScalar(stored, data->at(0) + i * sizeOf(stored)));
    return picture;
}

} // namespace gpulab::test
