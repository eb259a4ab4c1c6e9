#include "base/platform/worker_channel.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/scope_exit.h"
#include "base/text.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

namespace gpulab {
namespace {

constexpr int childSocket = 3;
constexpr int childActivity = 4;

template <class Result>
Result checked(Result result, std::string_view action) {
    if (result >= 0)
        return result;
    if (errno == EFBIG)
        failInput({}, fmt::format("cannot {}: shared memory counts against the limit on file size, so raise "
                                  "that (ulimit -f)",
                                  action));
    throw Error(errno == ENOMEM || errno == ENOSPC ? Fault::Input : Fault::Device, {},
                fmt::format("cannot {}: {}", action, std::strerror(errno)));
}

std::string passing(std::size_t bytes) {
    return fmt::format("pass {} between gpulab and its worker", formatBytes(static_cast<double>(bytes)));
}

/// A one-byte message with room for a file descriptor.
struct Envelope {
    char byte = 0;
    iovec body{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{nullptr, 0, &body, 1, control.data(), control.size(), 0};
};

/// Moves a descriptor out of the way of the numbers that the worker expects.
int raised(int file) {
    const int copy = fcntl(file, F_DUPFD_CLOEXEC, childActivity + 1);
    close(file);
    return checked(copy, "start the worker");
}

} // namespace

std::string takePrinted(std::size_t mostBytes) {
    static const int file = [] {
        const int made = checked(memfd_create("gpulab-output", MFD_CLOEXEC), "collect what kernels print");
        dup2(made, STDOUT_FILENO);
        return made;
    }();
    std::fflush(stdout);
    std::string text(std::min<std::size_t>(lseek(file, 0, SEEK_CUR), mostBytes), '\0');
    text.resize(checked(pread(file, text.data(), text.size(), 0), "collect what kernels print"));
    checked(ftruncate(file, lseek(file, 0, SEEK_SET)), "collect what kernels print");
    return text;
}

struct WorkerChannel::Link {
    int socket;
    int activityFile;
};

WorkerChannel::WorkerChannel(std::unique_ptr<Link> link, int child)
    : link_(std::move(link)), child_(child),
      activity_(static_cast<SharedActivity*>(mmap(nullptr, sizeof(SharedActivity), PROT_READ | PROT_WRITE,
                                                  MAP_SHARED, link_->activityFile, 0))) {
    close(link_->activityFile);
    if (activity_ == MAP_FAILED)
        failDevice("cannot share memory with the worker");
}

WorkerChannel WorkerChannel::startWorker(const std::string& device) {
    std::array<int, 2> sockets{};
    checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data()), "start the worker");
    int ours = sockets[0];
    int theirs = -1;
    int activity = -1;
    const ScopeExit closeTheRest([&] {
        for (const int file : {ours, theirs, activity})
            if (file >= 0)
                close(file);
    });
    theirs = raised(sockets[1]);
    activity = raised(checked(memfd_create("gpulab-activity", MFD_CLOEXEC), "start the worker"));
    checked(ftruncate(activity, sizeof(SharedActivity)), "start the worker");

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs, childSocket);
    posix_spawn_file_actions_adddup2(&actions, activity, childActivity);
    // Whatever drivers and kernels print must not mix with our results.
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    std::array<std::string, 4> words{"gpulab", std::string(workerFlag), device, "--verbose"};
    const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                         logIsVerbose() ? words[3].data() : nullptr, nullptr};
    // One heap in huge pages saves most page faults: a quarter of the time to start. glibc takes the second
    // setting only from here.
    std::string heap = "GLIBC_TUNABLES=glibc.malloc.arena_max=1:glibc.malloc.hugetlb=1";
    std::vector<char*> variables{heap.data()};
    for (char** each = environ; *each; ++each)
        variables.push_back(*each);
    variables.push_back(nullptr);
    pid_t child = 0;
    // This path still leads to our own code after the binary on disk is replaced.
    const int failed =
        posix_spawn(&child, "/proc/self/exe", &actions, nullptr, arguments.data(), variables.data());
    posix_spawn_file_actions_destroy(&actions);
    errno = failed;
    checked(failed ? -1 : 0, "start the worker");
    return {std::make_unique<Link>(Link{std::exchange(ours, -1), std::exchange(activity, -1)}), child};
}

WorkerChannel WorkerChannel::toParent() {
    // Left to itself, glibc soon takes whole pictures from the heap. The compilers' small allocations then
    // split the gaps between them, and the heap grows with each edit.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "gpulab-worker");
    // A crashing kernel is an everyday event here, and worth no core file.
    const rlimit none{0, 0};
    setrlimit(RLIMIT_CORE, &none);
    return {std::make_unique<Link>(Link{childSocket, childActivity}), 0};
}

WorkerChannel::~WorkerChannel() {
    close(link_->socket);
    munmap(activity_, sizeof(SharedActivity));
    if (child_ > 0) {
        kill(child_, SIGKILL);
        // A process that is stuck in a GPU driver can take long to go.
        std::thread([child = child_] { waitpid(child, nullptr, 0); }).detach();
    }
}

void WorkerChannel::send(std::string_view message) const {
    const std::string action = passing(message.size());
    const int file = checked(memfd_create("gpulab-message", MFD_CLOEXEC), action);
    const ScopeExit closeFile([&] { close(file); });
    while (!message.empty())
        message.remove_prefix(checked(write(file, message.data(), message.size()), action));

    Envelope envelope;
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof file);
    std::memcpy(CMSG_DATA(rights), &file, sizeof file);
    // If the other side has gone, the next receive says so.
    sendmsg(link_->socket, &envelope.header, MSG_NOSIGNAL);
}

bool WorkerChannel::wait(double seconds) const {
    pollfd wanted{link_->socket, POLLIN, 0};
    return poll(&wanted, 1, seconds < 0 ? -1 : static_cast<int>(std::ceil(seconds * 1000))) > 0;
}

bool WorkerChannel::receive(const std::function<void(std::string_view)>& take) const {
    Envelope envelope;
    if (TEMP_FAILURE_RETRY(recvmsg(link_->socket, &envelope.header, MSG_CMSG_CLOEXEC)) <= 0 ||
        !CMSG_FIRSTHDR(&envelope.header))
        return false;
    int file = -1;
    std::memcpy(&file, CMSG_DATA(CMSG_FIRSTHDR(&envelope.header)), sizeof file);
    struct stat status {};
    fstat(file, &status);
    const auto size = static_cast<std::size_t>(status.st_size);
    const ScopeExit closeFile([&] { close(file); });
    const std::string action = passing(size);
    void* bytes = mmap(nullptr, size, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0);
    checked(bytes == MAP_FAILED ? -1 : 0, action);
    const ScopeExit unmap([&] { munmap(bytes, size); });
    try {
        take({static_cast<const char*>(bytes), size});
    } catch (const std::bad_alloc&) {
        failInput({}, "the machine has too little memory to " + action);
    }
    return true;
}

WorkerExit WorkerChannel::reap() {
    // To `kill`, 0 means our whole process group.
    if (child_ <= 0)
        return {WorkerExit::Kind::Stopped, "it had ended already"};
    int status = 0;
    // A process that is already dying keeps its own status.
    kill(child_, SIGKILL);
    waitpid(std::exchange(child_, 0), &status, 0);
    if (!WIFSIGNALED(status))
        return {WorkerExit::Kind::Stopped, fmt::format("exit status {}", WEXITSTATUS(status))};
    const int number = WTERMSIG(status);
    const bool fromOutside = contains(std::array{SIGTERM, SIGINT, SIGHUP, SIGXCPU}, number);
    return {number == SIGKILL ? WorkerExit::Kind::Killed
            : fromOutside     ? WorkerExit::Kind::Stopped
                              : WorkerExit::Kind::Crashed,
            strsignal(number)};
}

} // namespace gpulab
