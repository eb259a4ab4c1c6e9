#include "base/platform/windows/win32.h"

#include "base/diagnostic.h"
#include "base/platform/platform.h"
#include "base/scope_exit.h"

#include <random>

namespace gpulab::platform {
namespace {

/// The C runtime takes backslashes as escapes only before a quote.
std::string quotedArgument(const std::string& word) {
    std::string text = "\"";
    std::size_t slashes = 0;
    for (const char c : word) {
        text.append(c == '"' ? slashes + 1 : 0, '\\') += c;
        slashes = c == '\\' ? slashes + 1 : 0;
    }
    return text.append(slashes, '\\') + '"';
}

} // namespace

std::wstring wide(std::string_view text) {
    std::wstring result(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size));
    return result;
}

std::string narrow(std::wstring_view text) {
    std::string result(3 * text.size(), '\0');
    result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                      static_cast<int>(result.size()), nullptr, nullptr));
    return result;
}

void HandleCloser::operator()(HANDLE handle) const {
    const DWORD cause = GetLastError();
    CloseHandle(handle);
    SetLastError(cause);
}

Handle owned(HANDLE handle) {
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::string temporaryFolder() {
    return narrow(textFrom([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); }));
}

Handle scratchFile() {
    const std::wstring path =
        wide(fmt::format("{}gpulab-{}-{:08x}", temporaryFolder(), processId(), std::random_device()()));
    Handle file = owned(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
    if (!file)
        failDevice("cannot make a temporary file: " + lastError());
    return file;
}

std::uint64_t sizeOf(HANDLE file) {
    LARGE_INTEGER size{};
    GetFileSizeEx(file, &size);
    return size.QuadPart;
}

// A read would move the position at which another process writes.
std::string bytesOf(HANDLE file, std::uint64_t offset, std::size_t count) {
    const Handle mapping(CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr));
    const void* view = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0) : nullptr;
    if (!view)
        return "";
    const ScopeExit unmap([&] { UnmapViewOfFile(view); });
    return {static_cast<const char*>(view) + offset, count};
}

Process::Process(const Names& command, const std::array<HANDLE, 3>& streams, const std::string& folder,
                 int cpuSeconds)
    : job_(CreateJobObjectW(nullptr, nullptr)) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                              JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                              (cpuSeconds > 0 ? JOB_OBJECT_LIMIT_PROCESS_TIME : 0);
    limits.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart = cpuSeconds * 10'000'000LL;
    SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

    std::array<HANDLE, 3> copies{};
    const ScopeExit closeCopies([&] { std::ranges::for_each(copies, CloseHandle); });
    for (std::size_t i = 0; i < copies.size(); ++i)
        DuplicateHandle(GetCurrentProcess(), streams[i], GetCurrentProcess(), &copies[i], 0, TRUE,
                        DUPLICATE_SAME_ACCESS);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<std::uint64_t> attributes(size / 8 + 1);
    STARTUPINFOEXW start{{.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                          .hStdInput = copies[0],
                          .hStdOutput = copies[1],
                          .hStdError = copies[2]},
                         reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
    InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
    const ScopeExit tidy([&] { DeleteProcThreadAttributeList(start.lpAttributeList); });
    UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(copies.data()), sizeof copies, nullptr, nullptr);

    std::wstring line;
    for (const std::string& word : command)
        line += wide(quotedArgument(word) + " ");
    PROCESS_INFORMATION made{};
    // A child shares the console that we have, and gets a hidden one otherwise.
    const DWORD flags =
        CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT | (GetConsoleCP() != 0 ? 0 : CREATE_NO_WINDOW);
    if (!CreateProcessW(wide(command.at(0)).c_str(), line.data(), nullptr, nullptr, TRUE, flags, nullptr,
                        folder.empty() ? nullptr : wide(folder).c_str(), &start.StartupInfo, &made))
        failDevice(fmt::format("cannot run {}: {}", command[0], lastError()));
    process_.reset(made.hProcess);
    AssignProcessToJobObject(job_.get(), made.hProcess);
    ResumeThread(Handle(made.hThread).get());
}

std::optional<int> Process::status(DWORD milliseconds) const {
    DWORD code = 0;
    if (WaitForSingleObject(handle(), milliseconds) != WAIT_OBJECT_0 || !GetExitCodeProcess(handle(), &code))
        return std::nullopt;
    return static_cast<int>(code);
}

} // namespace gpulab::platform
