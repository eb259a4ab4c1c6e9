#pragma once

#include "cli/command_line.h"
#include "cli/options.h"
#include "cli/output.h"

/// The subcommands that need nothing but the common options.
namespace gpulab {

Fault openCommand(const Options& options, const WindowHost& host);
Fault screenshotCommand(const Options& options, const WindowHost& host);
Fault runCommand(const Options& options);
Fault benchCommand(const Options& options);
Fault profileCommand(const Options& options);
Fault calibrateCommand(const Options& options);
Fault compileCommand(const Options& options);
Fault packCommand(const Options& options);
Fault listCommand(const Options& options);
Fault infoCommand(const Options& options);

} // namespace gpulab
