#pragma once

#include <string>
#include <string_view>

/// The log, which all of a user's gpulab processes share. Any thread may write to it, and nothing here
/// throws. It ends up in bug reports, so give it names and diagnostics, never a kernel's text or what it
/// prints.
namespace gpulab {

/// Until this is called, messages are dropped. `role` tells this process's lines from the others'.
/// If `verbose`, debug messages count too, and every message also goes to the standard error.
void startLog(const std::string& role, bool verbose);
bool logIsVerbose();

void logDebug(std::string_view message);
void logInfo(std::string_view message);
void logWarning(std::string_view message);

std::string logPath();
/// The log's last lines, or "" if it cannot be read.
std::string logTail(int lines);

} // namespace gpulab
