#include "base/platform/loaded_program.h"

#include "base/files.h"
#include "base/scope_exit.h"

#include <fmt/format.h>

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <csignal>
#include <cstring>

namespace gpulab::platform {
namespace {

struct {
    std::uint64_t first = 0, end = 0;
    const char* message = "";
} explainedFaults;

std::string demangled(const std::string& symbol) {
    const std::unique_ptr<char, void (*)(void*)> name(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    return name && symbol.starts_with("_Z") ? name.get() : symbol;
}

} // namespace

CallStack callStack() {
    std::array<void*, 16> frames{};
    CallStack stack(backtrace(frames.data(), frames.size()));
    std::memcpy(stack.data(), static_cast<const void*>(frames.data()), stack.size() * sizeof(void*));
    return stack;
}

LoadedProgram::LoadedProgram(const std::function<void(const Recipe&)>& build) {
    const std::string folder = gpulab::makeTemporaryFolder("gpulab-program-");
    const ScopeExit tidy([&] { removeAll(folder); });
    build({folder + "/program.so", {"-fPIC"}, {"-Wl,-Bsymbolic", "-pthread"}});
    path_ =
        fmt::format("/proc/{}/fd/{}", getpid(), open((folder + "/program.so").c_str(), O_RDONLY | O_CLOEXEC));
}

int LoadedProgram::run(const std::string& file, Names arguments, std::function<int(int)> atExit) {
    static std::function<int(int)> handler;
    // Before the program's own handlers, so that it runs after them.
    on_exit(
        [](int status, void*) {
            const int final = handler ? handler(status) : status;
            std::fflush(nullptr);
            _exit(final);
        },
        nullptr);
    void* const library = dlopen(path_.c_str(), RTLD_NOW);
    if (!library) {
        const std::string cause = dlerror(), missing = "undefined symbol: ";
        const std::size_t at = cause.find(missing);
        failKernel({file},
                   at == std::string::npos
                       ? "cannot load the program: " + cause
                       : fmt::format("'{}' is used but never defined. Name all of the program's files",
                                     demangled(cause.substr(at + missing.size()))));
    }
    void* const main = dlsym(library, "main");
    if (!main)
        failKernel({file}, "the program has no main. To run a kernel by itself: gpulab run");
    handler = std::move(atExit);
    std::signal(SIGPIPE, SIG_DFL);
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    return reinterpret_cast<int (*)(int, char**, char**)>(main)(static_cast<int>(arguments.size()),
                                                                words.data(), environ);
}

std::vector<Location> LoadedProgram::linesOf(const CallStack& stack) const {
    Names command{"-e", path_};
    for (const std::uintptr_t address : stack)
        if (Dl_info info{}; dladdr(std::bit_cast<void*>(address), &info) != 0 && info.dli_fname == path_)
            command.push_back(
                fmt::format("{:#x}", address - 1 - reinterpret_cast<std::uintptr_t>(info.dli_fbase)));
    return linesFrom("addr2line", command);
}

char* mapMemory(std::uint64_t address, std::size_t bytes) {
    void* const start =
        mmap(std::bit_cast<void*>(address), std::max<std::size_t>(bytes, 1), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | (address != 0 ? MAP_FIXED_NOREPLACE : 0), -1, 0);
    return start == MAP_FAILED ? nullptr : static_cast<char*>(start);
}

void unmapMemory(char* start, std::size_t bytes) {
    munmap(start, std::max<std::size_t>(bytes, 1));
}

std::size_t physicalMemoryBytes() {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

void explainFaultsIn(std::uint64_t first, std::uint64_t end, const char* message) {
    explainedFaults = {first, end, message};
    struct sigaction action {};
    // The fault comes again once this returns, and then ends the process.
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
    action.sa_sigaction = [](int, siginfo_t* info, void*) {
        if (const auto at = reinterpret_cast<std::uint64_t>(info->si_addr);
            at >= explainedFaults.first && at < explainedFaults.end)
            std::ignore = write(STDERR_FILENO, explainedFaults.message, std::strlen(explainedFaults.message));
    };
    sigaction(SIGSEGV, &action, nullptr);
}

} // namespace gpulab::platform
