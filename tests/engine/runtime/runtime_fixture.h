#pragma once

#include "gl/device_info.h"
#include "runtime/runtime.h"
#include "support/temp_folder.h"

#include <gmock/gmock.h>

namespace gpulab::test {

using Numbers = std::vector<double>;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// Every number of the elements in order, as a kernel sees it.
Numbers numbersOf(const Data& data);

/// A lesson folder and a runtime on the process's one device. `GPULAB_TEST_DEVICE` chooses that device.
class RuntimeFixture : public testing::Test {
protected:
    RuntimeFixture();

    static const DeviceInfo& deviceInfo();
    void write(const std::string& name, const std::string& text) const { folder.write(name, text); }
    /// Writes a compute kernel with one thread per group. The text starts on line 1.
    void writeKernel(const std::string& name, const std::string& text) const;
    /// Writes lesson.json: `keys`, starting on line 1, and the format.
    void writeLesson(const std::string& keys) const;

    /// Throws if the load fails.
    LessonInfo load();
    /// Writes and loads the lesson, and runs a frame.
    Timings run(const std::string& keys);
    /// Loads a bare kernel file, and runs a frame.
    LessonInfo runBare(const std::string& name, const std::string& text, const FrameInput& input = {});
    /// What `run` throws, with paths from the lesson's folder. Sets `fault`.
    std::string refusal(const std::string& keys);
    /// The latest load's diagnostics, a line each.
    std::string messages() const;

    Numbers numbers(const std::string& resource, const std::string& after = "", int iteration = -1);

    TempFolder folder;
    LoadRequest request;
    Runtime runtime;
    LoadReport report;
    Fault fault = Fault::None;
};

} // namespace gpulab::test
