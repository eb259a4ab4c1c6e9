#include "runtime_fixture.h"

#include "base/platform.h"
#include "runtime/device.h"

namespace gpulab::test {
namespace {

/// Never destroyed: a driver may have shut down before static destructors run.
Device& sharedDevice() {
    static auto* device = new Device(platform::environment("GPULAB_TEST_DEVICE"));
    return *device;
}

} // namespace

Numbers numbersOf(const Data& data) {
    const std::vector<Field> scalars = scalarsOf(data.shape.element);
    Numbers numbers;
    for (std::size_t i = 0; i < data.shape.count; ++i)
        for (const Field& field : scalars)
            numbers.push_back(loadScalar(field.scalar, data.at(i) + field.offset));
    return numbers;
}

RuntimeFixture::RuntimeFixture() : request{.path = folder.path()}, runtime(sharedDevice()) {}

const DeviceInfo& RuntimeFixture::deviceInfo() {
    return sharedDevice().info();
}

void RuntimeFixture::writeKernel(const std::string& name, const std::string& text) const {
    write(name, text + "\nlayout(local_size_x = 1) in;\n");
}

void RuntimeFixture::writeLesson(const std::string& keys) const {
    write("lesson.json", "{" + keys + ", \"format\": 1}");
}

LessonInfo RuntimeFixture::load() {
    report = runtime.load(request);
    if (report.fault != Fault::None || !report.lesson)
        throw Error(report.fault, report.diagnostics);
    return *report.lesson;
}

Timings RuntimeFixture::run(const std::string& keys) {
    writeLesson(keys);
    load();
    return runtime.advance({});
}

LessonInfo RuntimeFixture::runBare(const std::string& name, const std::string& text,
                                   const FrameInput& input) {
    request.path = folder.write(name, text);
    LessonInfo info = load();
    runtime.advance(input);
    return info;
}

std::string RuntimeFixture::refusal(const std::string& keys) {
    fault = Fault::None;
    try {
        run(keys);
    } catch (const Error& error) {
        fault = error.fault();
        return replaceAll(error.what(), folder.path() + "/", "");
    }
    return "it ran";
}

std::string RuntimeFixture::messages() const {
    std::string lines;
    for (const Diagnostic& diagnostic : report.diagnostics)
        lines += toString(diagnostic) + "\n";
    return replaceAll(lines, folder.path() + "/", "");
}

Numbers RuntimeFixture::numbers(const std::string& resource, const std::string& after, int iteration) {
    return numbersOf(*runtime.read({resource, after, iteration}));
}

} // namespace gpulab::test
