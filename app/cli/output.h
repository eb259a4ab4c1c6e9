#pragma once

#include "base/diagnostic.h"
#include "base/json.h"

/// What every subcommand writes in the same way.
namespace gpulab {

/// To the standard error, a line each.
void printDiagnostics(const Diagnostics& diagnostics);
Json toJson(const Diagnostics& diagnostics);
/// To the standard output, as one line.
void printJson(const Json& json);

/// Throws a std::system_error if the standard output cannot be written, as fmt::print does.
void flushOutput();

} // namespace gpulab
