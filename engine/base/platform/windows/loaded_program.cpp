#include "base/platform/loaded_program.h"

#include "base/files.h"
#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

#include <cstring>

namespace gpulab::platform {
namespace {

struct {
    std::uint64_t first = 0, end = 0;
    const char* message = "";
} explainedFaults;

struct {
    HMODULE library = nullptr;
    std::uint64_t size = 0;
    std::string folder;
    std::function<int(int)> atExit;
} loaded;

const IMAGE_OPTIONAL_HEADER& headerOf(HMODULE module) {
    const auto* start = reinterpret_cast<const char*>(module);
    const LONG offset = reinterpret_cast<const IMAGE_DOS_HEADER*>(start)->e_lfanew;
    return reinterpret_cast<const IMAGE_NT_HEADERS*>(start + offset)->OptionalHeader;
}

/// Unloading runs the program's destructors, which may still call CUDA.
[[noreturn]] void endProgram(int status) {
    FreeLibrary(loaded.library);
    const int final = loaded.atExit(status);
    removeAll(loaded.folder);
    std::exit(final);
}

/// C that joins the program to this process. It jumps to the addresses of what we export, and so needs no
/// import library, of which each linker has its own kind.
std::string bridge() {
    std::string text = fmt::format("int main(int, char**), fflush(void*);\n"
                                   "void exit(int status) {{ fflush(0); ((void (*)(int)){}ull)(status); }}\n"
                                   "void (*__imp_exit)(int) = exit;\n"
                                   "__declspec(dllexport) void gpulab_main(int count, char** words) {{ "
                                   "exit(main(count, words)); }}\n",
                                   std::bit_cast<std::uintptr_t>(&endProgram));
    const HMODULE self = GetModuleHandleW(nullptr);
    const auto* start = reinterpret_cast<const char*>(self);
    const auto& exports = *reinterpret_cast<const IMAGE_EXPORT_DIRECTORY*>(
        start + headerOf(self).DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
    for (DWORD i = 0; i < exports.NumberOfNames; ++i) {
        const char* name = start + reinterpret_cast<const DWORD*>(start + exports.AddressOfNames)[i];
        text += fmt::format("__asm__(\".text; .globl {0}; {0}: movabs ${1}, %rax; jmp *%rax\");\n", name,
                            std::bit_cast<std::uintptr_t>(GetProcAddress(self, name)));
    }
    return text;
}

} // namespace

CallStack callStack() {
    std::array<void*, 16> frames{};
    CallStack stack(CaptureStackBackTrace(0, frames.size(), frames.data(), nullptr));
    std::memcpy(stack.data(), static_cast<const void*>(frames.data()), stack.size() * sizeof(void*));
    return stack;
}

LoadedProgram::LoadedProgram(const std::function<void(const Recipe&)>& build) {
    loaded.folder = gpulab::makeTemporaryFolder("gpulab-program-");
    path_ = loaded.folder + "/program.dll";
    try {
        writeFile(loaded.folder + "/bridge.c", bridge());
        // The bridge can take the place of `exit` only in a C library that is a DLL.
        const std::string sharedRuntime = "-fms-runtime-lib=dll";
        build({path_,
               {sharedRuntime},
               {sharedRuntime, "-static", "-fuse-ld=lld", "-gdwarf-4", "-w", "-x", "c",
                loaded.folder + "/bridge.c"}});
    } catch (const Error&) {
        removeAll(loaded.folder);
        throw;
    }
}

int LoadedProgram::run(const std::string& file, Names arguments, std::function<int(int)> atExit) {
    loaded.atExit = std::move(atExit);
    loaded.library = LoadLibraryW(wide(pathForLibraries(path_)).c_str());
    if (!loaded.library)
        failKernel({file}, "cannot load the program: " + lastError());
    loaded.size = headerOf(loaded.library).SizeOfImage;
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    const auto main = functionOf<void(int, char**)>(loaded.library, "gpulab_main");
    main(static_cast<int>(arguments.size()), words.data());
    return 0;
}

std::vector<Location> LoadedProgram::linesOf(const CallStack& stack) const {
    Names words{"--relative-address", "--output-style=GNU", "-e", path_};
    for (const std::uintptr_t address : stack)
        if (const std::uintptr_t offset = address - std::bit_cast<std::uintptr_t>(loaded.library);
            offset < loaded.size)
            words.push_back(fmt::format("{:#x}", offset - 1));
    return linesFrom("llvm-symbolizer", words);
}

char* mapMemory(std::uint64_t address, std::size_t bytes) {
    return static_cast<char*>(VirtualAlloc(std::bit_cast<void*>(address), std::max<std::size_t>(bytes, 1),
                                           MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
}

void unmapMemory(char* start, std::size_t) {
    VirtualFree(start, 0, MEM_RELEASE);
}

std::size_t physicalMemoryBytes() {
    MEMORYSTATUSEX memory{sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return memory.ullTotalPhys;
}

void explainFaultsIn(std::uint64_t first, std::uint64_t end, const char* message) {
    explainedFaults = {first, end, message};
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* fault) WINAPI -> LONG {
        const EXCEPTION_RECORD& record = *fault->ExceptionRecord;
        if (record.ExceptionCode == STATUS_ACCESS_VIOLATION &&
            record.ExceptionInformation[1] >= explainedFaults.first &&
            record.ExceptionInformation[1] < explainedFaults.end)
            std::fputs(explainedFaults.message, stderr);
        return TerminateProcess(GetCurrentProcess(), record.ExceptionCode);
    });
}

} // namespace gpulab::platform
