#include "sim/check/races.h"

namespace gpulab::sim {

void RaceDetector::beginGroup() {
    if (!crowds_.empty())
        crowds_ = {};
}

Conflict RaceDetector::load(std::size_t index, Stamp now) {
    Shadow::Cell cell = shadow_[index];
    Conflict conflict = conflictWith(cell, AccessKind::Store, now, true);
    if (conflict && followsOneOfCrowd(cell, index, now))
        conflict = {};
    now.flag = !conflict && live(cell.get(AccessKind::Store, 0));
    if (!conflict)
        conflict = conflictWithAtomics(cell, index, now);
    remember(cell, AccessKind::Load, now);
    return conflict;
}

Conflict RaceDetector::store(std::size_t index, Stamp now, bool same) {
    Shadow::Cell cell = shadow_[index];
    const Stamp last = cell.get(AccessKind::Store, 0);
    const Stamp other = cell.get(AccessKind::Store, 1);
    Conflict conflict = conflictWith(cell, AccessKind::Store, now, true);
    const bool joinsCrowd = same && conflict;
    if (joinsCrowd)
        conflict = {};
    if (!conflict && other.flag && concurrent(other, AccessKind::Store, now))
        conflict = {other, AccessKind::Store};
    if (!conflict)
        conflict = conflictWithAtomics(cell, index, now);
    if (!conflict)
        conflict = conflictWith(cell, AccessKind::Load, now, joinsCrowd);

    if (same && live(last)) {
        if (joinsCrowd && everRead_)
            if (std::vector<Stamp>& crowd = crowds_[index]; crowd.size() < Stamp::mostLanes)
                crowd.push_back(now);
        remember(cell, AccessKind::Store, now);
        return conflict;
    }
    if (live(last)) {
        cell.set(AccessKind::Store, 1, {last.tick, last.lane, last.site, 1});
        if (!crowds_.empty())
            crowds_.erase(index);
        for (const int which : {0, 1}) {
            const Stamp load = cell.get(AccessKind::Load, which);
            cell.set(AccessKind::Load, which, {load.tick, load.lane, load.site, 0});
        }
    }
    cell.set(AccessKind::Store, 0, now);
    return conflict;
}

Conflict RaceDetector::atomic(std::size_t index, Stamp now) {
    Shadow::Cell cell = shadow_[index];
    Conflict conflict = conflictWith(cell, AccessKind::Store, now, true);
    if (!conflict)
        conflict = conflictWith(cell, AccessKind::Load, now, false);
    remember(cell, AccessKind::Atomic, now);
    return conflict;
}

bool RaceDetector::written(std::size_t index) {
    const Shadow::Cell cell = shadow_[index];
    return live(cell.get(AccessKind::Store, 0)) || live(cell.get(AccessKind::Atomic, 0));
}

Conflict RaceDetector::conflictWith(const Shadow::Cell& cell, AccessKind kind, Stamp now,
                                    bool skipFlagged) const {
    for (const int which : {0, 1})
        if (const Stamp earlier = cell.get(kind, which);
            !(skipFlagged && earlier.flag) && concurrent(earlier, kind, now))
            return Conflict{earlier, kind};
    return {};
}

// Whoever draws the last ticket from a counter may read and reset the counter itself.
Conflict RaceDetector::conflictWithAtomics(const Shadow::Cell& cell, std::size_t index, Stamp now) const {
    const Conflict conflict = conflictWith(cell, AccessKind::Atomic, now, false);
    return conflict && ordering_->caughtUp(addressOf(index * cellBytes_), now.lane) ? Conflict{} : conflict;
}

// When several threads store one value, a load after any of those stores gets it.
bool RaceDetector::followsOneOfCrowd(const Shadow::Cell& cell, std::size_t index, Stamp now) const {
    const auto precedes = [&](Stamp store) {
        return live(store) && !store.flag && !concurrent(store, AccessKind::Store, now);
    };
    if (precedes(cell.get(AccessKind::Store, 0)) || precedes(cell.get(AccessKind::Store, 1)))
        return true;
    const auto crowd = crowds_.find(index);
    return crowd != crowds_.end() && std::ranges::any_of(crowd->second, precedes);
}

// Of any number of unordered accesses, keeps the two whose threads are furthest apart. A thread that is not
// ordered after all of them by barriers is then not ordered after one of these.
void RaceDetector::remember(Shadow::Cell& cell, AccessKind kind, Stamp now) const {
    const auto superseded = [&](Stamp old) {
        return !live(old) || ordering_->orderedInGroup(old, kind != AccessKind::Load, memory_, now.lane);
    };
    const Stamp first = cell.get(kind, 0);
    const Stamp second = cell.get(kind, 1);
    const bool replacedValue = kind == AccessKind::Store && second.flag;
    if (superseded(first)) {
        cell.set(kind, 0, now);
        if (second.tick != 0 && !replacedValue && superseded(second))
            cell.set(kind, 1, {});
    } else if (superseded(second) || !ordering_->inThisGroup(first) ||
               (ordering_->inThisGroup(second) && ordering_->sameSubgroup(first.lane, second.lane))) {
        cell.set(kind, 1, now);
    }
}

} // namespace gpulab::sim
