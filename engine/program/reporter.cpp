#include "program/reporter.h"

#include "base/files.h"
#include "compiler/clang/clang.h"

#include <fmt/format.h>

namespace gpulab::program {

void Reporter::tell(const Diagnostic& diagnostic) {
    if (diagnostic.where.line > 0 &&
        !told_.emplace(diagnostic.where.file, diagnostic.where.line, diagnostic.severity).second)
        return;
    std::fflush(stdout);
    std::fputs((toString(diagnostic) + "\n").c_str(), stderr);
}

void Reporter::tellOfCall(const std::string& message) {
    if (const auto [stack, isNew] = callers_.insert(platform::callStack()); isNew) {
        ++mistakes_;
        tell({Severity::Error, lineOf(*stack), message});
    }
}

Location Reporter::lineOf(const platform::CallStack& stack) const {
    for (const Location& where : program ? program->linesOf(stack) : std::vector<Location>{})
        if (where.line > 0 && isUsersFile(where.file))
            return where;
    return {};
}

std::string Reporter::at(const platform::CallStack& stack) const {
    const Location where = lineOf(stack);
    return where.line > 0 ? fmt::format(" at {}:{}", fileNameOf(where.file), where.line) : "";
}

} // namespace gpulab::program
