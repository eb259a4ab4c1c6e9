#pragma once

#include "base/diagnostic.h"
#include "base/platform/loaded_program.h"

#include <set>

namespace gpulab::program {

/// Tells what a program does wrong, on the standard error, beside its own output.
class Reporter {
public:
    const platform::LoadedProgram* program = nullptr;

    /// Only the first at each line is told.
    void tell(const Diagnostic& diagnostic);
    /// Of the call into the runtime that is under way.
    void tellOfCall(const std::string& message);
    /// The innermost of the user's lines.
    Location lineOf(const platform::CallStack& stack) const;
    /// ` at main.cu:12`, or "".
    std::string at(const platform::CallStack& stack) const;

    /// Those of the host, as against the sanitizer's.
    std::size_t mistakes() const { return mistakes_; }

private:
    std::set<std::tuple<std::string, int, Severity>> told_;
    std::set<platform::CallStack> callers_;
    std::size_t mistakes_ = 0;
};

} // namespace gpulab::program
