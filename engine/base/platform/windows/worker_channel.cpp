#include "base/platform/worker_channel.h"

#include "base/log.h"
#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"
#include "base/scope_exit.h"

#include <fcntl.h>
#include <io.h>

#include <cmath>
#include <cstring>

namespace gpulab {
namespace {

using platform::Handle;

/// The status of a worker that we end ourselves.
constexpr DWORD endedByParent = 137;

/// What goes through the pipe: shared memory, as the receiver knows it.
struct Envelope {
    HANDLE memory = nullptr;
    std::uint64_t bytes = 0;
};

/// The first thing that a worker reads from its standard input: its own copies of the handles.
struct Greeting {
    HANDLE parent, outbox, ownBell, parentsBell, activity;
};

HANDLE copyFor(HANDLE process, HANDLE handle) {
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), handle, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return copy;
}

template <class Record>
void writeRecord(HANDLE pipe, const Record& record) {
    DWORD bytes = 0;
    WriteFile(pipe, &record, sizeof record, &bytes, nullptr);
}

template <class Record>
bool readRecord(HANDLE pipe, Record& record) {
    DWORD bytes = 0;
    return ReadFile(pipe, &record, sizeof record, &bytes, nullptr) && bytes == sizeof record;
}

/// Its two ends, for reading and for writing.
std::pair<Handle, Handle> makePipe() {
    HANDLE read = nullptr, write = nullptr;
    if (!CreatePipe(&read, &write, nullptr, 1 << 20))
        failDevice("cannot start the worker: " + platform::lastError());
    return {Handle(read), Handle(write)};
}

Handle sharedMemory(std::uint64_t bytes) {
    return Handle(CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, bytes >> 32,
                                     static_cast<DWORD>(bytes), nullptr));
}

[[noreturn]] void failPassing(std::size_t bytes) {
    failInput({}, fmt::format("the machine has too little memory to pass {} between gpulab and its worker",
                              formatBytes(static_cast<double>(bytes))));
}

std::string crashName(DWORD status) {
    switch (status) {
    case STATUS_ACCESS_VIOLATION: return "Access violation";
    case STATUS_STACK_OVERFLOW: return "Stack overflow";
    case STATUS_INTEGER_DIVIDE_BY_ZERO: return "Division by zero";
    case STATUS_ILLEGAL_INSTRUCTION: return "Illegal instruction";
    default: return fmt::format("status {:#x}", status);
    }
}

} // namespace

std::string takePrinted(std::size_t mostBytes) {
    static const HANDLE file = [] {
        const HANDLE made = platform::scratchFile().release();
        _dup2(_open_osfhandle(std::bit_cast<std::intptr_t>(made), _O_BINARY), _fileno(stdout));
        SetStdHandle(STD_OUTPUT_HANDLE, made);
        return made;
    }();
    std::fflush(stdout);
    std::string text = platform::bytesOf(file, 0, std::min<std::uint64_t>(platform::sizeOf(file), mostBytes));
    SetFilePointer(file, 0, nullptr, FILE_BEGIN);
    SetEndOfFile(file);
    return text;
}

/// A pipe cannot be waited for, so each side also has an event, which the other sets after writing.
struct WorkerChannel::Link {
    Handle peer, inbox, outbox, ownBell, peersBell, activity;
    std::optional<platform::Process> worker;
};

WorkerChannel::WorkerChannel(std::unique_ptr<Link> link, int child)
    : link_(std::move(link)), child_(child),
      activity_(static_cast<SharedActivity*>(MapViewOfFile(link_->activity.get(), FILE_MAP_WRITE, 0, 0, 0))) {
    if (!activity_)
        failDevice("cannot share memory with the worker");
}

WorkerChannel WorkerChannel::startWorker(const std::string& device) {
    auto [theirInbox, outbox] = makePipe();
    auto [inbox, theirOutbox] = makePipe();
    const auto bell = [] { return Handle(CreateEventW(nullptr, FALSE, FALSE, nullptr)); };
    auto link = std::make_unique<Link>(Link{nullptr, std::move(inbox), std::move(outbox), bell(), bell(),
                                            sharedMemory(sizeof(SharedActivity))});
    Names command{platform::executablePath(), std::string(workerFlag), device};
    if (logIsVerbose())
        command.emplace_back("--verbose");
    // Whatever drivers and kernels print must not mix with our results.
    const auto errors = std::bit_cast<HANDLE>(_get_osfhandle(_fileno(stderr)));
    const HANDLE worker =
        link->worker.emplace(command, std::array{theirInbox.get(), errors, errors}).handle();
    link->peer.reset(copyFor(GetCurrentProcess(), worker));
    writeRecord(link->outbox.get(),
                Greeting{copyFor(worker, GetCurrentProcess()), copyFor(worker, theirOutbox.get()),
                         copyFor(worker, link->peersBell.get()), copyFor(worker, link->ownBell.get()),
                         copyFor(worker, link->activity.get())});
    return {std::move(link), static_cast<int>(GetProcessId(worker))};
}

WorkerChannel WorkerChannel::toParent() {
    // A crashing kernel is an everyday event here, and worth no dialogue or report.
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* fault) WINAPI -> LONG {
        return TerminateProcess(GetCurrentProcess(), fault->ExceptionRecord->ExceptionCode);
    });
    Handle inbox(copyFor(GetCurrentProcess(), GetStdHandle(STD_INPUT_HANDLE)));
    Greeting given{};
    if (!readRecord(inbox.get(), given))
        failDevice("only gpulab itself can start a worker");
    return {std::make_unique<Link>(Link{Handle(given.parent), std::move(inbox), Handle(given.outbox),
                                        Handle(given.ownBell), Handle(given.parentsBell),
                                        Handle(given.activity)}),
            0};
}

WorkerChannel::~WorkerChannel() {
    UnmapViewOfFile(activity_);
}

void WorkerChannel::send(std::string_view message) const {
    const Handle memory = sharedMemory(message.size() + 1);
    void* const view = memory ? MapViewOfFile(memory.get(), FILE_MAP_WRITE, 0, 0, 0) : nullptr;
    if (!view)
        failPassing(message.size());
    std::memcpy(view, message.data(), message.size());
    UnmapViewOfFile(view);
    // If the other side has gone, the next receive says so.
    writeRecord(link_->outbox.get(), Envelope{copyFor(link_->peer.get(), memory.get()), message.size()});
    SetEvent(link_->peersBell.get());
}

bool WorkerChannel::wait(double seconds) const {
    const std::array events{link_->peer.get(), link_->ownBell.get()};
    // The event may still be set from a message that has been taken.
    for (;;) {
        DWORD waiting = 0;
        if (!PeekNamedPipe(link_->inbox.get(), nullptr, 0, nullptr, &waiting, nullptr) || waiting > 0)
            return true;
        // A worker's context has a hidden window, and other programs wait for it to answer their broadcasts.
        const DWORD woken = MsgWaitForMultipleObjects(
            2, events.data(), FALSE, seconds < 0 ? INFINITE : static_cast<DWORD>(std::ceil(seconds * 1000)),
            link_->worker ? 0 : QS_SENDMESSAGE);
        if (MSG message; woken == WAIT_OBJECT_0 + 2)
            PeekMessageW(&message, nullptr, 0, 0, PM_NOREMOVE);
        else if (woken != WAIT_OBJECT_0 + 1)
            return woken != WAIT_TIMEOUT;
    }
}

bool WorkerChannel::receive(const std::function<void(std::string_view)>& take) const {
    Envelope envelope;
    if (!readRecord(link_->inbox.get(), envelope))
        return false;
    const Handle memory(envelope.memory);
    const void* const view = MapViewOfFile(memory.get(), FILE_MAP_READ, 0, 0, 0);
    if (!view)
        failPassing(envelope.bytes);
    const ScopeExit unmap([&] { UnmapViewOfFile(view); });
    try {
        take({static_cast<const char*>(view), envelope.bytes});
    } catch (const std::bad_alloc&) {
        failPassing(envelope.bytes);
    }
    return true;
}

WorkerExit WorkerChannel::reap() {
    if (std::exchange(child_, 0) <= 0 || !link_->worker)
        return {WorkerExit::Kind::Stopped, "it had ended already"};
    // A process that is already dying keeps its own status.
    constexpr DWORD dyingMilliseconds = 500;
    if (!link_->worker->status(dyingMilliseconds))
        TerminateProcess(link_->peer.get(), endedByParent);
    const auto status = static_cast<DWORD>(link_->worker->status(INFINITE).value_or(0));
    // Wine gives 0 for a crash in a driver.
    if (status == 0)
        return {WorkerExit::Kind::Crashed, "cause unknown"};
    if (status >= STATUS_GUARD_PAGE_VIOLATION && status != STATUS_CONTROL_C_EXIT && status != ~DWORD{0})
        return {WorkerExit::Kind::Crashed, crashName(status)};
    return {WorkerExit::Kind::Stopped, fmt::format("exit status {}", status)};
}

} // namespace gpulab
