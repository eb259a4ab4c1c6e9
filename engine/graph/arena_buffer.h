#pragma once

#include "device/gl/handle.h"
#include "graph/arena_layout.h"
#include "graph/reporting.h"

namespace gpulab::graph {

/// The arena on the device, and all that the host writes to it or reads from it.
class ArenaBuffer {
public:
    /// Throws an Error at `where` if the device has no room.
    ArenaBuffer(ArenaLayout layout, const Location& where);

    GLuint name() const { return memory_.get(); }
    const ArenaLayout& layout() const { return layout_; }

    void setEntryRecords(const std::string& bytes) const;
    void clearResults() const;

    // These wait for the device.

    /// The groups that the planner has chosen for a step.
    std::array<arena::Word, 3> dispatchOf(std::size_t step) const;
    /// The fault, the plans, and the counts of all queues but the host's.
    void readResults(RunResults& results) const;
    /// The first `most` records of a queue that was sent `sent`. A few are in emission order.
    std::string records(std::size_t queue, std::size_t recordWords, std::uint64_t sent,
                        std::size_t most) const;

private:
    std::size_t resultWords() const { return layout_.tableAddress - arena::faultAddress; }
    std::vector<arena::Word> read(const gl::Buffer& copy, std::size_t address, std::size_t words) const;

    ArenaLayout layout_;
    gl::Buffer memory_;
    /// Reads go through a copy, so that no driver moves the arena to host memory.
    gl::Buffer resultCopy_;
};

} // namespace gpulab::graph
