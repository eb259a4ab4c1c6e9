#pragma once

namespace gpulab {

/// Returns the exit status.
int runCommandLine(int argc, char** argv);

/// Throws a std::system_error if the standard output cannot be written, as fmt::print does.
void flushOutput();

} // namespace gpulab
