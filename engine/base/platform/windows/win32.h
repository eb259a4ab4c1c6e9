#pragma once

#include "base/text.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <utility>

/// What this folder's files share.
namespace gpulab::platform {

std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

/// For the many calls that fill a buffer, or else tell how long it must be.
template <class Call>
std::wstring textFrom(const Call& call) {
    std::wstring text(MAX_PATH, L'\0');
    for (;;) {
        const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
        const bool fits = length < text.size();
        text.resize(fits ? length : 2 * std::size_t{length});
        if (fits)
            return text;
    }
}

template <class Function>
Function* functionOf(HMODULE library, const char* name) {
    return reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(library, name)));
}

struct HandleCloser {
    void operator()(HANDLE handle) const;
};
using Handle = std::unique_ptr<void, HandleCloser>;
/// Null for either of the values by which Windows tells of a failure.
Handle owned(HANDLE handle);

/// With its last backslash.
std::string temporaryFolder();
/// A file that goes when its last handle does. Unlike a pipe, it never makes either side wait.
Handle scratchFile();
std::uint64_t sizeOf(HANDLE file);
std::string bytesOf(HANDLE file, std::uint64_t offset, std::size_t count);

/// It inherits only its three streams, shows no console, and ends with this object or with this process.
class Process {
public:
    Process(const Names& command, const std::array<HANDLE, 3>& streams, const std::string& folder = "",
            int cpuSeconds = 0);

    HANDLE handle() const { return process_.get(); }
    /// Waits that many milliseconds for it.
    std::optional<int> status(DWORD milliseconds) const;

private:
    Handle job_;
    Handle process_;
};

} // namespace gpulab::platform
