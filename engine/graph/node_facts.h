#pragma once

#include "compiler/hlsl/node_info.h"
#include "device/device_info.h"
#include "graph/arena.h"

/// What a node's kernel and its place in the schedule must agree on.
namespace gpulab::graph {

inline arena::Word recordWords(const std::optional<hlsl::RecordInfo>& record) {
    return record ? static_cast<arena::Word>(record->layout.size / sizeof(arena::Word)) : 0;
}

/// The most records in one group.
inline arena::Word batchOf(const hlsl::NodeInfo& node, const DeviceInfo& device) {
    if (node.launch == hlsl::Launch::Thread)
        return device.software ? 64 : 256;
    return std::clamp<arena::Word>(node.maxInputRecords, 1, 1 << 24);
}

/// As in `StepFacts::gridField`.
inline std::array<arena::Word, 3> gridFieldOf(const hlsl::NodeInfo& node) {
    if (!node.gridFromRecord || !node.input || !node.input->grid)
        return {};
    const Field& field = *node.input->grid;
    return {static_cast<arena::Word>(field.offset), static_cast<arena::Word>(field.components),
            static_cast<arena::Word>(sizeOf(field.scalar))};
}

inline bool tracksSharing(const hlsl::NodeInfo& node) {
    return node.launch == hlsl::Launch::Broadcasting && node.input && node.input->tracksSharing;
}

/// Whether an output array's table lists only the targets that exist, rather than every element.
inline bool isSearched(const hlsl::OutputInfo& output) {
    return output.isArray && output.sparse && output.arraySize > 256;
}

/// The `MaxRecords` that an output draws on.
inline std::uint32_t budgetOf(const hlsl::NodeInfo& node, std::size_t output) {
    return node.outputs[node.outputs[output].budget].maxRecords;
}

} // namespace gpulab::graph
