#include "sim/run/wavefront.h"

#include "sim/run/simd.h"

#include <algorithm>
#include <utility>

namespace gpulab::sim {

void Wavefront::start(const LaneMask& lanes, Pc end) {
    for (Queue* queue : {&waiting_, &asleep_, &atSubgroupOperations_, &atBarriers_})
        queue->clear();
    active_ = lanes;
    end_ = end;
    apart_ = released_ = woke_ = false;
}

bool Wavefront::isPending(Lane lane) const {
    for (const Queue* queue : {&waiting_, &asleep_, &atSubgroupOperations_, &atBarriers_})
        for (const auto& [pc, lanes] : *queue)
            if (pc != end_ && lanes.has(lane))
                return true;
    return false;
}

Pc Wavefront::meet(Pc target) {
    if (!apart_ && target == waiting_.back().pc) {
        active_.add(waiting_.back().lanes);
        waiting_.pop_back();
        return target;
    }
    park(waiting_, target, active_);
    return resume();
}

Pc Wavefront::branch(const std::uint32_t* condition, Pc target, Pc otherwise) {
    // Those that go to the later place are parked.
    const std::uint32_t flip = target < otherwise ? 0 : ~0U;
    std::array<std::uint32_t, mostThreads / blockLanes> staying;
    std::uint32_t anyStay = 0, anyLeave = 0;
    vectorised([&] {
        for (std::size_t block = active_.first, end = active_.end; block < end; ++block) {
            const std::uint32_t here = active_.bits[block];
            const std::uint32_t holds =
                here == 0 ? 0 : bitsWhere(block, [=](std::size_t lane) { return condition[lane] != 0; });
            anyStay |= staying[block] = here & (holds ^ flip);
            anyLeave |= here & ~(holds ^ flip);
        }
    });
    const auto [early, late] = std::minmax(target, otherwise);
    if (anyStay != 0 && anyLeave != 0)
        vectorised([&, late = late] {
            LaneMask leaving = active_;
            for (std::size_t block = active_.first, end = active_.end; block < end; ++block)
                leaving.bits[block] ^= active_.bits[block] = staying[block];
            leaving.recount();
            active_.recount();
            park(waiting_, late, leaving);
        });
    return jump(anyStay != 0 ? early : late);
}

Pc Wavefront::sleep(Pc at) {
    apart_ = true;
    park(asleep_, at, active_);
    return resume();
}

std::optional<Pc> Wavefront::hold(Pc at, Scope scope) {
    if (std::exchange(released_, false))
        return std::nullopt;
    park(scope == Scope::Subgroup ? atSubgroupOperations_ : atBarriers_, at, active_);
    return resume();
}

void Wavefront::park(Queue& queue, Pc pc, const LaneMask& lanes) {
    const auto at = std::ranges::lower_bound(queue, pc, std::greater{}, &Parked::pc);
    if (at == queue.end() || at->pc != pc)
        queue.insert(at, {pc, lanes});
    else
        at->lanes.add(lanes);
}

/// Activates the earliest lanes at a subgroup operation that no sleeper of their subgroup could still join.
std::optional<Pc> Wavefront::releaseSubgroups() {
    for (auto held = atSubgroupOperations_.rbegin(); held != atSubgroupOperations_.rend(); ++held) {
        active_ = held->lanes;
        for (const Parked& sleepers : asleep_)
            for (std::uint32_t block = sleepers.lanes.first; block < sleepers.lanes.end; ++block)
                if (sleepers.lanes.bits[block] != 0)
                    active_.bits[block] = 0;
        active_.recount();
        if (active_.empty())
            continue;
        const Pc pc = held->pc;
        held->lanes.remove(active_);
        std::erase_if(atSubgroupOperations_, [](const Parked& each) { return each.lanes.empty(); });
        released_ = true;
        return pc;
    }
    return std::nullopt;
}

Pc Wavefront::resume() {
    if (apart_ && (waiting_.empty() || waiting_.back().pc == end_)) {
        if (const std::optional<Pc> released = releaseSubgroups())
            return *released;
        woke_ = apart_ = !asleep_.empty();
        Queue& next = apart_ ? asleep_ : atBarriers_;
        for (const auto& [pc, lanes] : next)
            park(waiting_, pc, lanes);
        next.clear();
    }
    const Pc pc = waiting_.back().pc;
    active_ = waiting_.back().lanes;
    waiting_.pop_back();
    return pc;
}

} // namespace gpulab::sim
