#include "sim/cost/cache_model.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace gpulab::sim {
namespace {

constexpr int entryBits = 15;
/// Of the address translation that NVIDIA's OpenGL driver uses for buffers, as far as timings show.
constexpr std::uint32_t linesInPage = 512;

std::uint8_t blocksOf(std::uint32_t sectors) {
    return ((sectors & 3) != 0 ? 1 : 0) | ((sectors & 12) != 0 ? 2 : 0);
}

} // namespace

CacheModel::CacheModel(double l1Bytes) : l1Lines_(l1Bytes / cacheLineBytes), entries_(1 << entryBits) {}

void CacheModel::beginGroup(bool isProbe) {
    probing_ = isProbe;
    group_ += isProbe ? 0 : 1;
}

CacheModel::Entry& CacheModel::entryOf(ObjectId object, std::uint32_t line) {
    return entries_[(line + object * 0x3779b1U) * 0x9e3779b1U >> (32 - entryBits)];
}

void CacheModel::probe(const WarpRequest& request, ObjectId object) {
    shared_.resize(std::max<std::size_t>(shared_.size(), object + 1));
    for (const WarpRequest::CacheLine& line : request.lines())
        if (Entry& entry = entryOf(object, line.number);
            entry.line == line.number && entry.object == object && entry.group == group_) {
            const unsigned both = entry.touched & blocksOf(line.sectors());
            shared_[object] += std::popcount(both);
            entry.touched &= ~both;
        }
}

// Other groups come and go in the real cache, so a line's chance fades rather than ends.
bool CacheModel::isStillHeld(const Entry& entry) {
    luck_ += std::clamp(2 - (clock_ - entry.usedAt) / l1Lines_, 0.0, 1.0);
    const bool held = luck_ >= 1;
    luck_ -= held ? 1 : 0;
    return held;
}

GroupTrace::Fetch::From CacheModel::request(const WarpRequest& request, ObjectId object, bool cached,
                                            TrafficTally& traffic) {
    using From = GroupTrace::Fetch::From;
    From from = From::L1;
    if (probing_) {
        probe(request, object);
        return from;
    }
    const bool isRandom = request.lines().size() > 4 && !request.isStrided();
    std::uint32_t lastPage = ~0U;
    for (const WarpRequest::CacheLine& line : request.lines()) {
        Entry& entry = entryOf(object, line.number);
        if (entry.line != line.number || entry.object != object || entry.group != group_)
            entry = {line.number, 0, 0, static_cast<std::uint16_t>(object), group_};
        if (entry.held != 0 && !isStillHeld(entry))
            entry.held = 0;
        const std::uint32_t sectors = line.sectors(), missing = cached ? sectors & ~entry.held : sectors;
        const unsigned fresh = blocksOf(sectors) & ~entry.touched;
        traffic[Traffic::Sectors] += std::popcount(sectors);
        traffic[Traffic::PartSectors] +=
            std::popcount(sectors & WarpRequest::CacheLine{0, ~line.words}.sectors());
        traffic[Traffic::FarSectors] += std::popcount(missing);
        traffic[Traffic::NewBlocks] += std::popcount(fresh);
        if (missing != 0) {
            ++traffic[Traffic::FarLines];
            traffic[Traffic::Pages] +=
                isRandom && std::exchange(lastPage, line.number / linesInPage) != line.number / linesInPage;
            entry.filledAt = clock_ += entry.held == 0 && cached ? 1 : 0;
        }
        // A warp also waits for what another has only just asked for.
        const bool waits = missing != 0 || entry.filledAt > instructionStart_;
        from = std::max(from, !waits ? From::L1 : fresh != 0 || missing == 0 ? From::Anywhere : From::L2);
        entry.held |= cached ? sectors : 0;
        entry.touched |= blocksOf(sectors);
        entry.usedAt = clock_;
    }
    return from;
}

} // namespace gpulab::sim
