#include "sim/inspect/access_picture.h"

#include <algorithm>
#include <array>
#include <map>

namespace gpulab::sim {
namespace {

using Units = std::vector<std::uint32_t>;

/// The aligned pieces of `unit` bytes that a warp touches, once for each lane that does.
Units touched(std::span<const std::uint32_t> warp, std::uint32_t size, std::uint32_t unit) {
    Units units;
    for (const std::uint32_t offset : warp)
        if (offset != noAccess)
            for (std::uint32_t piece = offset / unit; piece <= (offset + size - 1) / unit; ++piece)
                units.push_back(piece);
    return units;
}

Units distinct(Units units) {
    std::ranges::sort(units);
    units.erase(std::unique(units.begin(), units.end()), units.end());
    return units;
}

std::uint64_t dividedUp(std::uint64_t count, std::uint64_t by) {
    return (count + by - 1) / by;
}

/// Atomics on one word take turns, so a sector is needed as often as its busiest word.
std::uint64_t turnsInSectors(const Units& words, std::uint32_t wordsInSector) {
    std::map<std::uint32_t, std::ptrdiff_t> turns;
    for (const std::uint32_t word : words)
        turns[word / wordsInSector] = std::max(turns[word / wordsInSector], std::ranges::count(words, word));
    std::uint64_t total = 0;
    for (const auto& [sector, count] : turns)
        total += count;
    return total;
}

AccessCost costOfWarp(std::span<const std::uint32_t> warp, std::uint32_t size, bool shared, bool atomic) {
    const std::uint32_t unit = size % 4 == 0 ? 4 : 1;
    const Units all = touched(warp, size, unit);
    if (all.empty())
        return {};
    const Units words = distinct(all);
    AccessCost cost{.requests = 1};
    if (shared) {
        std::array<std::uint32_t, modelBanks> waiting{};
        for (const std::uint32_t word : atomic ? all : words)
            ++waiting[word % modelBanks];
        cost.transactions = std::ranges::max(waiting);
        cost.ideal = dividedUp(words.size(), modelBanks);
        cost.bankConflicts = cost.transactions - cost.ideal;
    } else {
        cost.transactions = atomic ? turnsInSectors(all, modelSectorBytes / unit)
                                   : distinct(touched(warp, size, modelSectorBytes)).size();
        cost.ideal = dividedUp(words.size() * unit, modelSectorBytes);
    }
    cost.ways = static_cast<std::uint32_t>(dividedUp(cost.transactions, cost.ideal));
    return cost;
}

} // namespace

void AccessCost::add(const AccessCost& more) {
    requests += more.requests;
    transactions += more.transactions;
    ideal += more.ideal;
    bankConflicts += more.bankConflicts;
    ways = std::max(ways, more.ways);
}

AccessCost costOf(std::span<const std::uint32_t> offsets, std::uint32_t size, bool shared, bool atomic) {
    AccessCost cost;
    for (std::size_t first = 0; first < offsets.size(); first += modelLanes)
        cost.add(costOfWarp(offsets.subspan(first, std::min<std::size_t>(modelLanes, offsets.size() - first)),
                            size, shared, atomic));
    return cost;
}

} // namespace gpulab::sim
