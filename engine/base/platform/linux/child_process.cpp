#include "base/platform/child_process.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/platform/platform.h"

#include <fmt/format.h>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace gpulab::platform {
namespace {

[[noreturn]] void failRunning(const std::string& program, int error) {
    failDevice(fmt::format("cannot run {}: {}", program, std::strerror(error)));
}

} // namespace

/// Unlike a pipe, it never makes either side wait.
class MemoryFile {
public:
    explicit MemoryFile(const std::string& program, std::string_view bytes = "")
        : handle_(memfd_create("gpulab-stream", MFD_CLOEXEC)) {
        if (handle_ < 0 || pwrite(handle_, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
            failRunning(program, errno);
    }
    MemoryFile(const MemoryFile&) = delete;
    ~MemoryFile() { close(handle_); }

    int handle() const { return handle_; }
    std::string contents(std::size_t mostBytes = SIZE_MAX) const {
        const std::size_t size = stampOf(fmt::format("/proc/self/fd/{}", handle_)).size;
        std::string bytes(std::min(size, mostBytes), '\0');
        bytes.resize(std::max<ssize_t>(
            pread(handle_, bytes.data(), bytes.size(), static_cast<off_t>(size - bytes.size())), 0));
        return bytes;
    }

private:
    int handle_;
};

namespace {

pid_t spawn(Names words, const std::array<const MemoryFile*, 3>& streams, const std::string& folder = "") {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int number = 0; number < 3; ++number)
        posix_spawn_file_actions_adddup2(&actions, streams[number]->handle(), number);
    if (!folder.empty())
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    pid_t child = 0;
    const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        failRunning(words[0], error);
    return child;
}

std::optional<int> statusOf(pid_t child, bool waits) {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(child, &status, waits ? 0 : WNOHANG)) < 0 && errno == EINTR) {
    }
    if (ended == 0)
        return std::nullopt;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace

std::string findProgram(const std::string& name) {
    for (const std::string& folder : split(environment("PATH"), ':'))
        if (std::string path = joinPath(folder, name);
            path.starts_with('/') && access(path.c_str(), X_OK) == 0)
            return path;
    return "";
}

ProgramResult runProgram(const Names& command, std::string_view input) {
    const MemoryFile in(command.at(0), input), out(command[0]), err(command[0]);
    const pid_t child = spawn(command, {&in, &out, &err});
    // It would outlive a worker that is stopped for waiting on it.
    constexpr rlimit cpuSeconds{120, 120};
    prlimit(child, RLIMIT_CPU, &cpuSeconds, nullptr);
    return {statusOf(child, true).value_or(0), out.contents(), err.contents()};
}

struct StartedProgram::State {
    explicit State(const std::string& program) : in(program), out(program) {}

    MemoryFile in, out;
    pid_t child = 0;
    std::optional<int> status;
};

StartedProgram::StartedProgram(const Names& command, const std::string& folder)
    : state_(std::make_unique<State>(command.at(0))) {
    state_->child = spawn(command, {&state_->in, &state_->out, &state_->out}, folder);
    // Its output is kept in memory, and a loop may print without end.
    constexpr rlimit fileBytes{rlim_t{1} << 30, rlim_t{1} << 30};
    prlimit(state_->child, RLIMIT_FSIZE, &fileBytes, nullptr);
}

StartedProgram::~StartedProgram() {
    if (!status()) {
        kill(state_->child, SIGKILL);
        statusOf(state_->child, true);
    }
}

std::optional<int> StartedProgram::status() {
    if (!state_->status)
        state_->status = statusOf(state_->child, false);
    return state_->status;
}

std::string StartedProgram::output(std::size_t mostBytes) const {
    return state_->out.contents(mostBytes);
}

} // namespace gpulab::platform
