#pragma once

#include "sim/check/report.h"
#include "sim/dispatch.h"

namespace gpulab::sim {

/// The memory in which a work graph's records lie. One of these lasts through all dispatches of a graph's
/// run.
struct RecordMemory {
    struct Queue {
        std::string name;       ///< Words in it are called `name[slot].field`; the record type suits.
        std::size_t offset = 0; ///< Of the first record, in bytes.
        std::size_t count = 0;
        Layout record; ///< Its `size` is the distance between records.
    };
    /// Where the buffer starts in the present dispatch. What lies outside the queues is not checked.
    const char* start = nullptr;
    std::vector<Queue> queues;
    /// For each 4 bytes of the buffer. `sanitize` extends and updates it.
    std::vector<bool> written;

    /// For entry records, and for the outputs of a node that was not simulated in full. In bytes.
    void markWritten(std::size_t offset, std::size_t size);
};

/// A dispatch to check or inspect, and how to speak of it.
struct Subject {
    const Kernel& kernel;
    const MappedSource& source;
    const Dispatch& dispatch;
    std::string pass;
    /// The user's names for GLSL identifiers and dotted pairs of them (`block.member`), where they differ.
    std::map<std::string, std::string> names;
    /// The text of a user's line, comments included. Only translated source needs it.
    std::function<std::string(const Location&)> lineText;
    RecordMemory* records = nullptr;

    ThreadId threadId(std::uint64_t groupIndex, std::uint32_t lane) const;
    /// `path` with the user's names.
    std::string renamed(std::string_view path) const;
    /// What the user calls `size` bytes at `offset`: `tile[3][17]`, `picture[640, 2]`, `Job[7].cost`.
    /// `memory` is where the object starts.
    std::string element(ObjectId object, const char* memory, std::size_t offset, std::size_t size) const;
    /// The queue that holds a byte of the record memory, or null.
    const RecordMemory::Queue* queueAt(std::size_t offset) const;
    /// Whether an access belongs to gpulab's own bookkeeping rather than to the user's code.
    bool bookkeeping(SiteId site) const;
};

/// `tile` for `tile[3][17]`, and `data.values` for `data.values[2].x`.
std::string variableOf(std::string_view element);

} // namespace gpulab::sim
