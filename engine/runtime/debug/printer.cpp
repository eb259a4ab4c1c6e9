#include "runtime/debug/printer.h"

#include "base/files.h"
#include "runtime/build/kernel.h"
#include "runtime/passes/pass.h"

namespace gpulab {
namespace {

/// A run of many frames prints no more once it has this much.
constexpr std::size_t mostPrintedBytes = std::size_t{1} << 20;

} // namespace

void Printer::beginFrame(const FrameInput& input) {
    input_ = input;
    dispatches_.clear();
    runs_.clear();
    for (Channel& channel : channels_)
        channel.used = false;
}

Printer::Channel& Printer::channelOf(const Kernel& kernel, const Pass& pass) {
    if (const auto found = std::ranges::find(channels_, &kernel, &Channel::kernel); found != channels_.end())
        return *found;
    channels_.push_back({&kernel, pass.nodeName(kernel), gl::create<gl::Buffer>(glCreateBuffers)});
    glNamedBufferData(channels_.back().buffer.get(), static_cast<GLsizeiptr>(kernel.prints->bytes()), nullptr,
                      GL_DYNAMIC_COPY);
    return channels_.back();
}

void Printer::bind(const Kernel& kernel, const Pass& pass, GLuint slot) {
    const gl::Program& program = *kernel.program;
    const GLuint block = glGetProgramResourceIndex(program.name(), GL_SHADER_STORAGE_BLOCK, printBlockName);
    if (block == GL_INVALID_INDEX)
        return;
    Channel& channel = channelOf(kernel, pass);
    if (!std::exchange(channel.used, true))
        glClearNamedBufferSubData(channel.buffer.get(), GL_R32UI, 0,
                                  static_cast<GLsizeiptr>(kernel.prints->assertsOffset()), GL_RED_INTEGER,
                                  GL_UNSIGNED_INT, nullptr);
    else // The counts go on from the last dispatch.
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glShaderStorageBlockBinding(program.name(), block, slot);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, slot, channel.buffer.get());

    const std::array<int, 2> pixel = input_.pixel.value_or(std::array{-1, -1});
    program.set(printPixelUniform, {static_cast<double>(pixel[0]), static_cast<double>(pixel[1])});
    program.set(printDispatchUniform, {static_cast<double>(dispatches_.size())});
    const std::size_t run = channel.node.empty() ? runs_[&pass]++ : 0;
    dispatches_.push_back(fmt::format("pass '{}'{}{}", pass.spec().name,
                                      run > 0 ? fmt::format(", iteration {}", run) : "",
                                      input_.frame > 0 ? fmt::format(", frame {}", input_.frame) : ""));
}

PrintLog Printer::read(const Channel& channel) {
    const PrintSites& sites = *channel.kernel->prints;
    const auto get = [&](std::size_t offset, std::size_t bytes, void* into) {
        glGetNamedBufferSubData(channel.buffer.get(), static_cast<GLintptr>(offset),
                                static_cast<GLsizeiptr>(bytes), into);
    };
    PrintHeader header;
    get(0, sizeof header, &header);
    PrintLog log{&sites, channel.node, std::uint64_t{header.printsCarry} << 32 | header.prints};
    if (header.failures > 0) {
        log.tallies.resize(sites.places.size());
        get(sizeof header, log.tallies.size() * sizeof(PrintTally), log.tallies.data());
        log.failures.resize(std::min<std::size_t>(header.failures, assertRecords) * sites.recordBytes());
        get(sites.assertsOffset(), log.failures.size(), log.failures.data());
    }
    if (log.printCount > 0 && sites.prints && !muted && text_.size() < mostPrintedBytes) {
        log.prints.resize(std::min<std::uint64_t>(log.printCount, printRecords) * sites.recordBytes());
        get(sites.printsOffset(), log.prints.size(), log.prints.data());
    }
    return log;
}

/// Why a fragment shader's `printf` has said nothing.
std::string Printer::silenceNote(const std::vector<PrintLog>& logs) const {
    Names files;
    for (const PrintLog& log : logs)
        if (log.sites->threads == PrintSites::Threads::Pixels && log.sites->prints && log.printCount == 0)
            if (const std::string file = fileNameOf(log.sites->places[0].file); !contains(files, file))
                files.push_back(file);
    if (files.empty())
        return "";
    return input_.pixel ? fmt::format("-- {}: nothing was printed at pixel ({}, {})\n", join(files, ", "),
                                      (*input_.pixel)[0], (*input_.pixel)[1])
                        : fmt::format("-- {}: a fragment shader prints at one pixel, and none is picked.\n"
                                      "   Shift+click one in a view, or give --pixel X,Y\n",
                                      join(files, ", "));
}

Diagnostics Printer::endFrame() {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    std::vector<PrintLog> logs;
    for (const Channel& channel : channels_)
        if (channel.used)
            logs.push_back(read(channel));
    if (!muted && text_.size() >= mostPrintedBytes) {
        droppedFrames_ += std::ranges::any_of(logs, [](const PrintLog& log) { return log.printCount > 0; });
    } else if (!muted) {
        text_ += printedText(logs, dispatches_);
        if (const std::string note = silenceNote(logs); text_.find(note) == std::string::npos)
            text_ += note;
    }
    return failedAsserts(logs, dispatches_);
}

std::string Printer::take() {
    if (const std::size_t frames = std::exchange(droppedFrames_, 0); frames > 0)
        text_ += fmt::format("-- the prints of {} more frame{} were dropped\n", formatCount(frames),
                             frames == 1 ? "" : "s");
    return std::exchange(text_, {});
}

} // namespace gpulab
