#include "base/diagnostic.h"

#include "base/text.h"

#include <algorithm>

namespace gpulab {

Error::Error(Fault fault, Diagnostics diagnostics, Symptom symptom)
    : std::runtime_error(diagnostics.empty() ? "unknown error" : toString(diagnostics.front())),
      fault_(fault), diagnostics_(std::move(diagnostics)), symptom_(symptom) {}

Error::Error(Fault fault, Location where, std::string message, Symptom symptom)
    : Error(fault, Diagnostics{{Severity::Error, std::move(where), std::move(message)}}, symptom) {}

void failInput(Location where, std::string message) {
    throw Error(Fault::Input, std::move(where), std::move(message));
}

void failKernel(Location where, std::string message) {
    throw Error(Fault::Kernel, std::move(where), std::move(message));
}

void failDevice(std::string message) {
    throw Error(Fault::Device, {}, std::move(message));
}

const char* toString(Severity severity) {
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

std::string toString(const Diagnostic& diagnostic) {
    const Location& where = diagnostic.where;
    std::string place = where.file.empty() ? "gpulab" : where.file;
    if (where.line > 0)
        place += fmt::format(":{}", where.line);
    if (where.line > 0 && where.column > 0)
        place += fmt::format(":{}", where.column);
    return fmt::format("{}: {}: {}", place, toString(diagnostic.severity), diagnostic.message);
}

bool hasErrors(const Diagnostics& diagnostics) {
    return std::any_of(diagnostics.begin(), diagnostics.end(),
                       [](const Diagnostic& each) { return each.severity == Severity::Error; });
}

void addUnique(Diagnostics& list, const Diagnostics& more) {
    for (const Diagnostic& each : more)
        if (!contains(list, each))
            list.push_back(each);
}

} // namespace gpulab
