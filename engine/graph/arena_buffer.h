#pragma once

#include "device/device.h"
#include "graph/arena_layout.h"
#include "graph/reporting.h"

namespace gpulab::graph {

/// The arena on the device, and all that the host writes to it or reads from it.
class ArenaBuffer {
public:
    /// Throws an Error at `where` if the device has no room.
    ArenaBuffer(Device& device, ArenaLayout layout, const Location& where);

    Memory& memory() const { return *memory_; }
    const ArenaLayout& layout() const { return layout_; }

    void setEntryRecords(const std::string& bytes) const;
    void clearResults() const;

    // These wait for the device.

    /// The fault, the plans, and the counts of all queues but the host's.
    void readResults(RunResults& results) const;
    /// The first `most` records of a queue that was sent `sent`. A few are in emission order.
    std::string records(std::size_t queue, std::size_t recordWords, std::uint64_t sent,
                        std::size_t most) const;

private:
    std::size_t resultWords() const { return layout_.tableAddress - arena::faultAddress; }
    std::vector<arena::Word> read(std::size_t address, std::size_t words) const;

    ArenaLayout layout_;
    std::unique_ptr<Memory> memory_;
};

} // namespace gpulab::graph
