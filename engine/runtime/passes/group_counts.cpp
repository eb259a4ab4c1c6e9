#include "runtime/passes/group_counts.h"

namespace gpulab {

Groups groupsWanted(const PassSpec& spec, Resource* indirect, const std::array<unsigned, 3>& groupSize,
                    const Scope& scope) {
    const auto& compute = std::get<ComputeSpec>(spec.kind);
    Groups groups{1, 1, 1};
    constexpr std::int64_t largestId = 0xffffffff;
    if (indirect)
        groups = readGroups(indirect->storage().memory(indirect->storage().current()));
    for (std::size_t axis = 0; axis < compute.threads.size(); ++axis)
        groups[axis] =
            (compute.threads[axis].whole(scope, "the thread count", 0, largestId) + groupSize[axis] - 1) /
            groupSize[axis];
    for (std::size_t axis = 0; axis < compute.groups.size(); ++axis)
        groups[axis] = compute.groups[axis].whole(scope, "the group count", 0, largestId / groupSize[axis]);
    if (static_cast<double>(groups[0]) * groups[1] * groups[2] > largestId)
        failInput(spec.where,
                  fmt::format("pass '{}' asks for {} x {} x {} groups; the limit is {} in all", spec.name,
                              groups[0], groups[1], groups[2], formatCount(largestId)));
    return groups;
}

} // namespace gpulab
