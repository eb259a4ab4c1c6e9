#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

#include <functional>
#include <optional>

/// What it takes to run a user's program inside this process.
namespace gpulab::platform {

/// Return addresses, the innermost first.
using CallStack = std::vector<std::uintptr_t>;
CallStack callStack();

/// A shared library with a `main`. On Linux it leaves no file behind, however the process ends.
class LoadedProgram {
public:
    /// What clang must be told for this system.
    struct Recipe {
        std::string library; ///< Where it goes. The build may use that folder.
        Names compileFlags;
        Names linkFlags;
    };
    explicit LoadedProgram(const std::function<void(const Recipe&)>& build);

    /// Gives what `main` returns. When the process exits, `atExit` hears its status and gives the final one.
    /// `file` is blamed if it cannot be loaded.
    int run(const std::string& file, Names arguments, std::function<int(int)> atExit);
    /// Of the frames that are the program's, inlined ones included. Empty without addr2line.
    std::vector<Location> linesOf(const CallStack& stack) const;

private:
    /// Runs a program like addr2line, with these words after its options.
    static std::vector<Location> linesFrom(const std::string& tool, const Names& words);

    std::string path_;
};

/// Zeroed pages, at the address or, for 0, anywhere. Null if that cannot be.
char* mapMemory(std::uint64_t address, std::size_t bytes);
void unmapMemory(char* start, std::size_t bytes);
std::size_t physicalMemoryBytes();
/// A crash at an address in the range first writes the message.
void explainFaultsIn(std::uint64_t first, std::uint64_t end, const char* message);

} // namespace gpulab::platform
