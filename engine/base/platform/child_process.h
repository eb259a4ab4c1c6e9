#pragma once

#include "base/text.h"

#include <memory>
#include <optional>

namespace gpulab::platform {

struct ProgramResult {
    int status = 0; ///< 128 plus the signal, if one ended it.
    std::string out;
    std::string err;
};

/// Where a program of this name is on the PATH, or "".
std::string findProgram(const std::string& name);
/// Runs a program to its end, or to two minutes of CPU time. The first word is its path.
ProgramResult runProgram(const Names& command, std::string_view input = "");

/// A program that runs beside this one, with nothing to read. It is killed with this object.
class StartedProgram {
public:
    StartedProgram(const Names& command, const std::string& folder);
    StartedProgram(const StartedProgram&) = delete;
    ~StartedProgram();

    /// As in `ProgramResult`, once it has ended.
    std::optional<int> status();
    /// The end of what it has written to both of its streams.
    std::string output(std::size_t mostBytes) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gpulab::platform
