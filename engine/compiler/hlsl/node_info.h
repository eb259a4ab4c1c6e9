#pragma once

#include "base/diagnostic.h"
#include "base/layout.h"

#include <array>

/// What a work-graph node declares. The links between nodes are checked in engine/graph.
namespace gpulab::hlsl {

struct NodeId {
    std::string name;
    std::uint32_t index = 0;
    bool operator==(const NodeId&) const = default;
};

enum class Launch { Broadcasting, Coalescing, Thread };

/// As `[NodeLaunch]` spells it.
constexpr const char* nameOf(Launch launch) {
    return std::array{"broadcasting", "coalescing", "thread"}[static_cast<int>(launch)];
}

struct RecordInfo {
    Layout layout;             ///< A struct in C layout; its size is a multiple of 4.
    std::optional<Field> grid; ///< The `SV_DispatchGrid` field.
    bool tracksSharing = false;
};

struct OutputInfo {
    std::string name;
    Location where;
    NodeId target;                    ///< For an array, its first node.
    std::optional<RecordInfo> record; ///< Absent for an empty output.
    bool isArray = false;
    std::uint32_t arraySize = 1; ///< 0xffffffff if unbounded.
    bool sparse = false;
    std::uint32_t maxRecords = 1;
    std::size_t budget = 0; ///< The output whose `MaxRecords` it draws on; itself unless shared.
};

struct NodeInfo {
    NodeId id;
    std::string function;
    Location where;
    Launch launch = Launch::Broadcasting;
    std::array<unsigned, 3> groupSize{1, 1, 1};
    std::array<unsigned, 3> grid{1, 1, 1}; ///< Fixed, or else the most that a record may ask for.
    bool gridFromRecord = false;
    bool isEntry = false;
    unsigned maxRecursionDepth = 0;
    std::optional<NodeId> sharesInputOf;
    std::optional<RecordInfo> input; ///< Absent for empty records.
    bool writesInput = false;
    std::uint32_t maxInputRecords = 1;
    std::vector<OutputInfo> outputs;
};

} // namespace gpulab::hlsl
