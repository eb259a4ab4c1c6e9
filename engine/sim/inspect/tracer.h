#pragma once

#include "sim/inspect/inspect.h"
#include "sim/observer.h"

namespace gpulab::sim {

/// Records a Trace from the events of one group.
class Tracer {
public:
    Tracer(const Subject& subject, const ThreadId& thread, const TraceLimits& limits, Trace& trace);

    void line(const Group& group, SiteId site);
    void access(const Group& group, const MemoryAccess& access);
    void outOfBounds(const OutOfBounds& event);
    void barrier(const Barrier& barrier);
    void divisionByZero(Lanes lanes);
    void endGroup(const Group& group);

private:
    std::uint32_t slotOf(const std::string& function, const Variable& variable, int occurrence);
    std::uint32_t addVariable(Trace::Variable variable);
    std::vector<std::uint32_t> recordFrame(const Group& group, const std::string& function, int up);
    void recordOthers(const Group& group, const std::vector<std::uint32_t>& slots);
    /// Notes which words are written. True if the traced thread reads only such as are not.
    bool followShared(const MemoryAccess& access);
    void recordShared(const Group& group);
    void set(std::uint32_t slot, Lane lane, std::string_view bytes);
    void addStep(const Group& group, std::vector<Trace::Frame> stack, bool atEnd);
    void addEvent(std::string text);
    bool takesPart(Lanes lanes) const;
    std::string valueText(const MemoryAccess& access, const char* memory, bool after) const;

    const Subject& subject_;
    TraceLimits limits_;
    Trace& trace_;
    Lane lane_;
    bool full_ = false;
    std::size_t bytes_ = 0;
    std::size_t otherValues_ = 0;
    /// Each variable's copies as of the last step, and as they are now.
    std::vector<std::string> recorded_, present_;
    std::vector<std::pair<ObjectId, std::uint32_t>> sharedSlots_;
    std::map<std::tuple<std::string, std::string, const Layout*, int>, std::uint32_t> slots_;
    std::map<std::string, std::uint32_t> stackIndex_, maskIndex_;
};

} // namespace gpulab::sim
