#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

/// File names as they are written on Windows, where slashes lean either way and letter case does not count.
namespace gpulab {

/// `joinPath`, with backslashes in `name` taken for slashes unless a file has that very name.
std::string joinWritten(const std::string& folder, const std::string& name);

/// Whether two names differ at most in letter case, in any script.
bool sameButForCase(const std::string& a, const std::string& b);

/// The files on disk that a path may mean, sorted. At each step an exact name wins over the others.
Names filesInAnyCase(const std::string& path);

/// Throws for a path such as `//server/share` on Windows. `joinWritten` does too.
void refuseOtherMachine(const std::string& name, const Location& where);
/// Where the file system ignores letter case, the spelling that it has stored, so that a file has one name.
std::string asStored(const std::string& path);

} // namespace gpulab
