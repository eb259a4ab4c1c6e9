#include "compiler/hlsl/node_limits.h"

#include "base/text.h"

namespace gpulab::hlsl {

void checkNodeMemory(const NodeInfo& node, std::size_t groupSharedBytes,
                     const std::vector<std::size_t>& readers) {
    constexpr std::size_t mostGroupBytes = std::size_t{48} << 10;
    // A shared budget may go entirely to the dearest of its records. Empty records cost nothing.
    std::vector<std::uint64_t> largest(node.outputs.size());
    std::vector<std::uint64_t> mostCopies(node.outputs.size());
    for (std::size_t i = 0; i < node.outputs.size(); ++i)
        if (const OutputInfo& output = node.outputs[i]; output.record) {
            const std::uint64_t copies = readers.empty() ? 1 : readers[i];
            const std::uint64_t size = output.record->layout.size + (output.record->tracksSharing ? 4 : 0);
            largest[output.budget] = std::max(largest[output.budget], size * copies);
            mostCopies[output.budget] = std::max(mostCopies[output.budget], copies);
        }

    const bool perThread = node.launch == Launch::Thread;
    std::uint64_t records = 0;
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
        if (largest[i] == 0)
            continue;
        const OutputInfo& output = node.outputs[i];
        records += output.maxRecords * mostCopies[i];
        bytes += output.maxRecords * largest[i];
        const auto limit = [&](std::uint64_t amount, std::uint64_t most, std::string_view what) {
            if (amount > most)
                failKernel(output.where,
                           fmt::format(
                               "with '{}', the outputs of '{}' declare {} {}{}; the limit for a {} is {}",
                               output.name, node.function, formatCount(amount), what,
                               readers.empty() ? "" : ", counting a record once for each node that shares it",
                               perThread ? "thread-launch node" : "group", formatCount(most)));
        };
        limit(records, perThread ? 8 : 256, "records");
        limit(bytes, perThread ? 128 : mostRecordBytes, "bytes");
        limit(bytes + groupSharedBytes + 8 * records, mostGroupBytes,
              "bytes, counting groupshared memory and 8 a record");
    }
}

} // namespace gpulab::hlsl
