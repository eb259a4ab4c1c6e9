#pragma once

namespace gpulab {

/// Returns the exit status.
int runCommandLine(int argc, char** argv);

} // namespace gpulab
