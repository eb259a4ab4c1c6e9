#include "sim/lower/pointer_facts.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace gpulab::sim {

void Pointee::loosen(std::uint64_t step) {
    const std::uint32_t steps = stride | static_cast<std::uint32_t>(step);
    stride = steps & -steps;
    offset = stride == 0 ? offset : offset % stride;
}

void Pointee::join(const Pointee& other) {
    if (regions.empty() && !anywhere) {
        offset = other.offset;
        stride = other.stride;
    } else if (!other.regions.empty() || other.anywhere) {
        loosen(other.stride | (offset - other.offset));
    }
    regions.insert(other.regions.begin(), other.regions.end());
    anywhere |= other.anywhere;
    mayBeNull |= other.mayBeNull;
}

int PointerFacts::idOf(int caller, const void* thing) {
    return ids_.try_emplace({caller, thing}, static_cast<int>(ids_.size()) + 1).first->second;
}

void PointerFacts::noteStore(int id, std::int64_t offset, const Word& word, bool isZero) {
    Slot& slot = slots_[{id, offset}];
    if (!word.pointee)
        (isZero ? slot.holdsZero : slot.holdsNumbers) = true;
    else if (slot.pointee)
        slot.pointee->join(*word.pointee);
    else
        slot.pointee = *word.pointee;
}

std::optional<Pointee> PointerFacts::pointeeAt(int id, std::int64_t offset) const {
    Slot all;
    const auto add = [&](const Slot& slot) {
        if (slot.pointee)
            (all.pointee ? *all.pointee : all.pointee.emplace()).join(*slot.pointee);
        all.holdsNumbers |= slot.holdsNumbers;
        all.holdsZero |= slot.holdsZero;
    };
    for (auto slot = slots_.lower_bound({id, anyOffset}); slot != slots_.end() && slot->first.first == id;
         ++slot) {
        if (offset != anyOffset && slot->first.second != anyOffset) {
            if (const auto own = slots_.find({id, offset}); own != slots_.end())
                add(own->second);
            break;
        }
        add(slot->second);
    }
    if (all.pointee && all.holdsNumbers)
        all.pointee->join({.anywhere = true, .stride = 1});
    if (all.pointee)
        all.pointee->mayBeNull |= all.holdsZero;
    return all.pointee;
}

std::shared_ptr<const Pointee> PointerFacts::noteLoad(int id, std::int64_t offset) {
    const std::optional<Pointee> pointee = pointeeAt(id, offset);
    if (loaded_.emplace(id, offset).second)
        answers_.emplace_back(std::pair(id, offset), pointee);
    return pointee ? std::make_shared<const Pointee>(*pointee) : nullptr;
}

std::uint32_t PointerFacts::wordBytesOf(RegionId region, std::uint32_t ofType) {
    return wordBytes_.try_emplace(region, ofType).first->second;
}

void PointerFacts::noteNarrower(RegionId region, std::uint32_t bytes) {
    wordBytes_[region] = std::min(wordBytes_[region], bytes);
    hasNarrowed_ = true;
}

bool PointerFacts::takeNews() {
    loaded_.clear();
    const bool hasNarrowed = std::exchange(hasNarrowed_, false);
    return std::ranges::any_of(std::exchange(answers_, {}),
                               [&](const auto& answer) {
                                   return answer.second != pointeeAt(answer.first.first, answer.first.second);
                               }) ||
           hasNarrowed;
}

} // namespace gpulab::sim
