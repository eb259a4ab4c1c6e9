#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <mmsystem.h>

#include <atomic>
#include <csignal>

namespace gpulab::platform {
namespace {

constexpr DWORD tidyingMilliseconds = 10'000;
std::atomic<int> endingSignal = 0;
bool isUnseen = false;

/// It has a thread of its own, and the process ends once it returns.
BOOL WINAPI noteEndingSignal(DWORD) {
    endingSignal = SIGINT;
    Sleep(tidyingMilliseconds);
    return FALSE;
}

bool isConnected(std::FILE* stream) {
    return _fileno(stream) >= 0 &&
           GetFileType(std::bit_cast<HANDLE>(_get_osfhandle(_fileno(stream)))) != FILE_TYPE_UNKNOWN;
}

} // namespace

int processId() {
    return static_cast<int>(GetCurrentProcessId());
}

std::string executablePath() {
    return withSlashes(
        narrow(textFrom([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); })));
}

void runInBackground() {
    SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS);
}

void prepareStreams() {
    // No dialogue about an empty drive, no library from the current folder, and waits to the millisecond.
    SetErrorMode(SEM_FAILCRITICALERRORS);
    SetDllDirectoryW(L"");
    timeBeginPeriod(1);

    // gpulab.exe has no console of its own, but a terminal may have started it.
    AttachConsole(ATTACH_PARENT_PROCESS);
    static const UINT page = GetConsoleOutputCP();
    isUnseen = page == 0 && !isConnected(stderr);
    if (!isConnected(stdin))
        std::freopen("NUL", "rb", stdin);
    _setmode(_fileno(stdin), _O_BINARY);
    for (std::FILE* stream : {stdout, stderr}) {
        if (!isConnected(stream))
            std::freopen(page != 0 ? "CONOUT$" : "NUL", "wb", stream);
        _setmode(_fileno(stream), _O_BINARY);
    }
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    if (page != 0 && SetConsoleOutputCP(CP_UTF8))
        std::atexit([] {
            std::fflush(stdout);
            SetConsoleOutputCP(page);
        });
}

void alertIfUnseen(const std::string& message) {
    if (isUnseen)
        MessageBoxW(nullptr, wide(message).c_str(), L"gpulab", MB_ICONERROR);
}

void catchEndingSignals() {
    SetConsoleCtrlHandler(noteEndingSignal, TRUE);
}

int caughtSignal() {
    return endingSignal;
}

void endBySignal(int) {
    std::_Exit(static_cast<int>(STATUS_CONTROL_C_EXIT));
}

void endIfBrokenPipe(std::error_code) {
    // The C library has no one number for it.
    if (std::ferror(stdout) && GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE)
        std::_Exit(ERROR_BROKEN_PIPE);
}

SilencedErrors::SilencedErrors() : kept_(_dup(_fileno(stderr))) {
    if (const int nowhere = kept_ < 0 ? -1 : _open("NUL", _O_WRONLY); nowhere >= 0) {
        _dup2(nowhere, _fileno(stderr));
        _close(nowhere);
    }
}

SilencedErrors::~SilencedErrors() {
    if (kept_ >= 0) {
        _dup2(kept_, _fileno(stderr));
        _close(kept_);
    }
}

} // namespace gpulab::platform

// A laptop with two GPUs starts a program that exports these on the strong one.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}
// NOLINTEND(readability-identifier-naming)
