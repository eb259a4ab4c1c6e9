#include "base/platform/child_process.h"

#include "base/files.h"
#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

namespace gpulab::platform {
namespace {

std::string endOf(const Handle& file, std::size_t mostBytes = SIZE_MAX) {
    const std::uint64_t size = sizeOf(file.get()), count = std::min<std::uint64_t>(size, mostBytes);
    return bytesOf(file.get(), size - count, count);
}

} // namespace

std::string findProgram(const std::string& name) {
    Names folders = split(environment("PATH"), ';');
    // LLVM's installer leaves the PATH alone unless it is asked.
    folders.push_back(joinPath(environment("ProgramFiles"), "LLVM/bin"));
    for (const std::string& folder : folders)
        if (std::string path = joinPath(folder, extensionOf(name) == ".exe" ? name : name + ".exe");
            !rootOf(path).empty() && isFile(path))
            return path;
    return "";
}

ProgramResult runProgram(const Names& command, std::string_view input) {
    const Handle in = scratchFile(), out = scratchFile(), err = scratchFile();
    DWORD written = 0;
    WriteFile(in.get(), input.data(), static_cast<DWORD>(input.size()), &written, nullptr);
    SetFilePointer(in.get(), 0, nullptr, FILE_BEGIN);
    constexpr int cpuSeconds = 120;
    const Process child(command, {in.get(), out.get(), err.get()}, "", cpuSeconds);
    return {child.status(INFINITE).value_or(0), endOf(out), endOf(err)};
}

struct StartedProgram::State {
    State(const Names& command, const std::string& folder)
        : child(command, {in.get(), out.get(), out.get()}, folder) {}

    Handle in = scratchFile(), out = scratchFile();
    Process child;
};

StartedProgram::StartedProgram(const Names& command, const std::string& folder)
    : state_(std::make_unique<State>(command, folder)) {}

StartedProgram::~StartedProgram() = default;

std::optional<int> StartedProgram::status() {
    // A loop may print without end.
    if (constexpr std::uint64_t mostBytes = 1 << 30; sizeOf(state_->out.get()) > mostBytes)
        TerminateProcess(state_->child.handle(), ERROR_FILE_TOO_LARGE);
    return state_->child.status(0);
}

std::string StartedProgram::output(std::size_t mostBytes) const {
    return endOf(state_->out, mostBytes);
}

} // namespace gpulab::platform
