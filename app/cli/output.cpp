#include "cli/output.h"

#include "base/text.h"

#include <system_error>

namespace gpulab {

void printDiagnostics(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics)
        fmt::print(stderr, "{}\n", toString(diagnostic));
}

Json toJson(const Diagnostics& diagnostics) {
    Json list = Json::array();
    for (const auto& [severity, where, message] : diagnostics)
        list.add(Json::object()
                     .set("severity", toString(severity))
                     .set("file", where.file)
                     .set("line", where.line)
                     .set("column", where.column)
                     .set("message", message));
    return list;
}

void printJson(const Json& json) {
    fmt::print("{}\n", json.dump(false));
}

void flushOutput() {
    if (std::fflush(stdout) != 0)
        throw std::system_error(errno, std::generic_category());
}

} // namespace gpulab
