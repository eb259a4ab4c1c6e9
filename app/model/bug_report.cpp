#include "model/bug_report.h"

#include "base/log.h"
#include "base/paths.h"
#include "base/platform/platform.h"

namespace gpulab {

std::string bugReport(const LessonSession* session) {
    constexpr std::size_t mostProblems = 20;
    constexpr int logLines = 60;
    std::string text = fmt::format("gpulab {}\nSystem: {}\n", version(), platform::systemName());
    if (session) {
        const std::optional<DeviceInfo>& device = session->device();
        text += device ? fmt::format("Device: {}; {}; {}\n", device->name, device->vendor, device->version)
                       : fmt::format("Device: '{}' is not open\n", session->worker.deviceName());
        if (const std::string& openCl = session->lesson().openClDevice; !openCl.empty())
            text += "OpenCL: " + openCl + "\n";
        const Diagnostics problems = session->diagnostics();
        text += fmt::format("Lesson: {}\nProblems: {}\n", session->request.path, problems.size());
        for (std::size_t i = 0; i < std::min(problems.size(), mostProblems); ++i)
            text += toString(problems[i]) + "\n";
    }
    const std::string log = logTail(logLines);
    return text + fmt::format("\nThe end of {}:\n{}", logPath(), log.empty() ? "(it cannot be read)\n" : log);
}

} // namespace gpulab
