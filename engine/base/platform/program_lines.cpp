#include "base/files.h"
#include "base/platform/child_process.h"
#include "base/platform/loaded_program.h"

namespace gpulab::platform {

std::vector<Location> LoadedProgram::linesFrom(const std::string& tool, const Names& words) {
    Names command{findProgram(tool), "--inlines", "--functions", "--pretty-print"};
    command.insert(command.end(), words.begin(), words.end());
    std::vector<Location> lines;
    for (const std::string& line : split(command[0].empty() ? "" : runProgram(command).out, '\n'))
        // A launch goes through a function that clang makes, and places at the kernel.
        if (const std::size_t at = line.find(" at "), colon = line.rfind(':');
            at < colon && colon != std::string::npos && line.find("__device_stub__") > at)
            lines.push_back(
                {joinPath("", line.substr(at + 4, colon - at - 4)),
                 static_cast<int>(parseNumber(trim(split(line.substr(colon + 1), ' ')[0])).value_or(0))});
    return lines;
}

} // namespace gpulab::platform
