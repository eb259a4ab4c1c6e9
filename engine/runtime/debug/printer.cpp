#include "runtime/debug/printer.h"

#include "base/files.h"
#include "runtime/build/kernel.h"
#include "runtime/passes/pass.h"

#include <utility>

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

Printer::Channel& Printer::channelOf(const std::shared_ptr<const Kernel>& kernel, const Pass& pass) {
    if (const auto found = std::ranges::find(channels_, kernel, &Channel::kernel); found != channels_.end())
        return *found;
    return channels_.emplace_back(
        Channel{kernel, pass.nodeName(*kernel),
                kernel->device->create(wordBuffer(kernel->prints->bytes()), "room for what kernels print")});
}

void Printer::bind(const std::shared_ptr<const Kernel>& kernel, const Pass& pass, Bindings& bindings) {
    if (!contains(kernel->pipeline->blocks, printBlockName))
        return;
    Channel& channel = channelOf(kernel, pass);
    if (!std::exchange(channel.used, true))
        channel.buffer->zero(0, kernel->prints->assertsOffset());
    else // The counts go on from the last dispatch.
        kernel->device->barrier(Barrier::Kernels);
    const std::array<int, 2> pixel = input_.pixel.value_or(std::array{-1, -1});
    bindings.blocks.push_back({printBlockName, channel.buffer.get()});
    bindings.uniforms.push_back({printPixelUniform, Scalar::I32, {pixel.begin(), pixel.end()}});
    bindings.uniforms.push_back(
        {printDispatchUniform, Scalar::U32, {static_cast<double>(dispatches_.size())}});
    const std::size_t run = channel.node.empty() ? runs_[&pass]++ : 0;
    dispatches_.push_back(fmt::format("pass '{}'{}{}", pass.spec().name,
                                      run > 0 ? fmt::format(", iteration {}", run) : "",
                                      input_.frame > 0 ? fmt::format(", frame {}", input_.frame) : ""));
}

PrintLog Printer::read(const Channel& channel) {
    const PrintSites& sites = *channel.kernel->prints;
    const auto get = [&](std::size_t offset, std::size_t bytes, void* into) {
        channel.buffer->download(static_cast<char*>(into), offset, bytes);
    };
    channel.kernel->device->barrier(Barrier::Everything);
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
