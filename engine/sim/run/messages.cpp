// What CUDA and OpenCL kernels print, and the words for faults.
#include "sim/check/report.h"
#include "sim/check/verbs.h"
#include "sim/run/machine.h"

#include <fmt/printf.h>

#include <mutex>

namespace gpulab::sim {
namespace {

std::mutex listenerLock;

std::string converted(const PrintPart& part, std::uint64_t bits) {
    const char letter = part.conversion.back();
    if (letter == 's') {
        const auto found = part.strings.find(static_cast<std::uint32_t>(bits >> 32));
        const std::string text = found == part.strings.end() ? "(null)" : found->second;
        return fmt::sprintf(part.conversion,
                            &text[std::min<std::size_t>(static_cast<std::uint32_t>(bits), text.size())]);
    }
    if (letter == 'p')
        return fmt::format("{:#x}", bits);
    if (letter == 'c')
        return fmt::sprintf(part.conversion, static_cast<char>(bits));
    return visitScalar(part.type, [&]<class T>(T) {
        const T value = loadAs<T>(reinterpret_cast<const char*>(&bits));
        return fmt::sprintf(part.conversion, +value);
    });
}

} // namespace

std::string boundsOf(const OutOfBounds& event, const std::string& element) {
    const Uint3& length = event.length;
    if (event.dimensions == 0)
        return fmt::format("that needs {} bytes and the buffer has {}",
                           formatCount(event.index(event.lanes[0])[0]), formatCount(length[0]));
    if (event.dimensions > 1)
        return fmt::format("{} is {} x {} texels{}", element.substr(0, element.find('[')), length[0],
                           length[1], event.dimensions == 3 ? fmt::format(" in {} layers", length[2]) : "");
    const std::string array = element.substr(0, element.rfind('['));
    if (length[0] <= 1)
        return fmt::format("{} has {}", array, length[0] == 0 ? "no elements" : "only element 0");
    return fmt::format("{} has {} elements, 0 to {}", array, length[0], length[0] - 1);
}

void Machine::print(const Instruction& instruction) {
    if (!dispatch_.print)
        return;
    const PrintPart& part = program_.prints[instruction.detail];
    printed_.resize(kernel_.threads());
    for (const Lane lane : active()) {
        std::string& line = printed_[lane] += part.text;
        if (!part.conversion.empty()) {
            line += converted(part, row(instruction.a)[lane] | std::uint64_t{row(instruction.b)[lane]} << 32);
            continue;
        }
        const std::lock_guard lock(listenerLock);
        dispatch_.print(std::exchange(line, {}));
    }
}

void Machine::tellFault(ThreadFault::Kind kind, SiteId site, const std::string& label, Lane lane,
                        const std::string& message) const {
    const std::string thread = toString(threadIdOf(group_, lane, dispatch_.groups, kernel_.groupSize, false));
    const std::lock_guard lock(listenerLock);
    dispatch_.onFault({kind, kernel_.sites[site].where, fmt::format("{}{} {}", label, thread, message)});
}

void Machine::trap(const Instruction& instruction) {
    const std::uint32_t* const holds = row(instruction.a);
    const LaneMask failing =
        vectorised([&] { return lanesWhere(lanes(), [=](std::size_t lane) { return holds[lane] != 0; }); });
    if (failing.empty())
        return;
    const auto& [kind, message] = program_.traps[instruction.detail];
    if (observer_)
        observer_->trapped(instruction.site, failing.list(reportedList_), kind, message);
    else if (dispatch_.onFault)
        tellFault(kind, instruction.site, "", failing.front(), message);
}

void Machine::tellOutside(const OutOfBounds& event) const {
    const std::string element = event.element(event.lanes[0]);
    tellFault(event.kind == AccessKind::Load ? ThreadFault::Kind::ReadOutside
                                             : ThreadFault::Kind::WriteOutside,
              event.site, "out of bounds: ", event.lanes[0],
              fmt::format("{} {}, but {}", verbOf(event.kind), element, boundsOf(event, element)));
}

} // namespace gpulab::sim
