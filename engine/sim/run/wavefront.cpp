#include "sim/run/wavefront.h"

#include <numeric>

namespace gpulab::sim {

void Wavefront::start(std::size_t threads) {
    waiting_.clear();
    active_.resize(threads);
    std::iota(active_.begin(), active_.end(), Lane{0});
}

bool Wavefront::waitsAt(Pc pc, Lane lane) const {
    const auto found = std::ranges::find(waiting_, pc, &Waiting::pc);
    return found != waiting_.end() && std::ranges::binary_search(found->lanes, lane);
}

Pc Wavefront::jump(Pc target) {
    if (waiting_.empty() || target < waiting_.back().pc)
        return target;
    park(target, std::move(active_));
    return resume();
}

Pc Wavefront::branch(const std::uint32_t* condition, Pc target, Pc otherwise) {
    std::uint32_t count = 0;
    forEachLane(active_, [&](std::size_t lane) { count += condition[lane] != 0; });
    if (count == 0 || count == active_.size())
        return jump(count == 0 ? otherwise : target);

    // Writing each lane to both lists saves a branch that the processor could not predict.
    List taken = spareList();
    taken.resize(count + 1);
    std::size_t yes = 0, no = 0;
    for (const Lane lane : active_) {
        const bool holds = condition[lane] != 0;
        taken[yes] = active_[no] = lane;
        yes += holds;
        no += !holds;
    }
    taken.resize(yes);
    active_.resize(no);
    park(target, std::move(taken));
    park(otherwise, std::move(active_));
    return resume();
}

Wavefront::List Wavefront::spareList() {
    if (spare_.empty())
        return {};
    List list = std::move(spare_.back());
    spare_.pop_back();
    return list;
}

void Wavefront::park(Pc pc, List lanes) {
    const auto place = std::ranges::lower_bound(waiting_, pc, std::greater{}, &Waiting::pc);
    if (place == waiting_.end() || place->pc != pc) {
        waiting_.insert(place, {pc, std::move(lanes)});
        return;
    }
    List merged = spareList();
    merged.resize(lanes.size() + place->lanes.size());
    std::merge(lanes.begin(), lanes.end(), place->lanes.begin(), place->lanes.end(), merged.begin());
    place->lanes.swap(merged);
    spare_.push_back(std::move(merged));
    spare_.push_back(std::move(lanes));
}

Pc Wavefront::resume() {
    const Pc pc = waiting_.back().pc;
    active_ = std::move(waiting_.back().lanes);
    waiting_.pop_back();
    return pc;
}

} // namespace gpulab::sim
