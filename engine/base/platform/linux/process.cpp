#include "base/platform/platform.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace gpulab::platform {
namespace {

constexpr unsigned tidyingSeconds = 10;
std::atomic<int> endingSignal = 0;

void noteEndingSignal(int number) {
    if (endingSignal.exchange(number) == 0)
        alarm(tidyingSeconds);
}

} // namespace

int processId() {
    return getpid();
}

std::string executablePath() {
    std::array<char, 4096> path{};
    const ssize_t length = readlink("/proc/self/exe", path.data(), path.size());
    return {path.data(), length > 0 ? static_cast<std::size_t>(length) : 0};
}

void runInBackground() {
    // Linux keeps a priority for each thread, and new ones inherit it.
    constexpr int lowest = 19;
    std::error_code error;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", error))
        setpriority(PRIO_PROCESS, std::stoi(thread.path().filename()), lowest);
}

void prepareStreams() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // Results that go nowhere must still fail to be written.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
}

// A desktop keeps a program's streams in its journal.
void alertIfUnseen(const std::string&) {}

void catchEndingSignals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP})
        if (std::signal(number, noteEndingSignal) == SIG_IGN)
            std::signal(number, SIG_IGN);
}

int caughtSignal() {
    return endingSignal;
}

void endBySignal(int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
    std::_Exit(128 + number);
}

void endIfBrokenPipe(std::error_code error) {
    if (error == std::errc::broken_pipe)
        endBySignal(SIGPIPE);
}

SilencedErrors::SilencedErrors() : kept_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
    if (const int nowhere = kept_ < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC); nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
}

SilencedErrors::~SilencedErrors() {
    if (kept_ >= 0) {
        dup2(kept_, STDERR_FILENO);
        close(kept_);
    }
}

} // namespace gpulab::platform
