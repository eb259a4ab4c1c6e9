#include "runtime/debug/provenance.h"

#include "runtime/build/build.h"

#include <utility>

namespace gpulab {

Provenance::Provenance(const SimRequest& request, const Build& build) : probe_(request.probe) {
    const auto found = build.resources.find(probe_.resource);
    if (found == build.resources.end())
        failInput({}, fmt::format("'{}' is no buffer or texture of the lesson, so its writer cannot be found",
                                  probe_.resource));
    target_ = found->second.get();
    const Shape& shape = target_->shape();
    size_ = request.fieldSize != 0 ? request.fieldSize : shape.element.size;
    if (request.element >= shape.count || request.fieldOffset + size_ > shape.element.size)
        failInput({}, fmt::format("{} is {}, and has no such part of an element {}", probe_.resource,
                                  target_->desc().describe(), formatCount(request.element)));
    offset_ = shape.headerBytes() + request.element * shape.element.size + request.fieldOffset;

    origins_[target_];
    const auto flows = [&](const Word& from, const Word& to) {
        Resource* source = build.resources.at(from.text).get();
        if (origins_.contains(build.resources.at(to.text).get()) && source->desc() == target_->desc())
            origins_[source];
    };
    for (std::size_t known = 0; std::exchange(known, origins_.size()) != origins_.size();)
        for (const PassSpec* spec : build.specs)
            if (const auto* swap = std::get_if<SwapSpec>(&spec->kind)) {
                flows(swap->first, swap->second);
                flows(swap->second, swap->first);
            } else if (const auto* copy = std::get_if<CopySpec>(&spec->kind)) {
                flows(copy->from, copy->to);
            }
}

std::vector<Resource*> Provenance::watchedIn(const Pass& pass) const {
    std::vector<Resource*> watched = pass.writes();
    std::erase_if(watched, [&](Resource* resource) { return !origins_.contains(resource); });
    return watched;
}

void Provenance::finishRun(const Pass& pass, int run, bool simulated) {
    const PassSpec& spec = pass.spec();
    const std::vector<Resource*> written =
        simulated || pass.isLoop() ? std::vector<Resource*>() : watchedIn(pass);
    const bool copies = std::holds_alternative<CopySpec>(spec.kind);
    if (written.size() == 2 && std::holds_alternative<SwapSpec>(spec.kind))
        std::swap(origins_[written[0]], origins_[written[1]]);
    else
        for (Resource* resource : written)
            if (copies && origins_.contains(pass.reads()[0]))
                set(resource, origins_[pass.reads()[0]]);
            else if (std::holds_alternative<ClearSpec>(spec.kind))
                set(resource,
                    {.note = fmt::format("No thread wrote it after pass '{}' cleared it.", spec.name)});
            else
                set(resource, {.note = fmt::format(
                                   "Pass '{}' may have written it last, and only the threads of "
                                   "GLSL and HLSL compute kernels and full-screen passes can be followed.",
                                   spec.name)});
    if (probe_.after == spec.name && (probe_.iteration < 0 || probe_.iteration == run))
        atMoment_ = origins_.at(target_);
}

Provenance::Origin Provenance::answer() const {
    if (probe_.after.empty())
        return origins_.at(target_);
    return atMoment_.value_or(
        Origin{.note = fmt::format("The frame did not reach that run of pass '{}'.", probe_.after)});
}

} // namespace gpulab
