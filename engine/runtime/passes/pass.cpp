#include "runtime/passes/pass.h"

#include "runtime/build/builder.h"

namespace gpulab {

Pass::Pass(const PassSpec& spec, Builder& builder)
    : where_(spec.where), spec_(spec), index_(builder.indexOf(spec)),
      activity_(fmt::format("running pass '{}'", spec.name)) {}

double Pass::bytesMoved() const {
    double bytes = 0;
    for (const auto* list : {&reads_, &writes_})
        for (const Resource* resource : *list)
            bytes += static_cast<double>(resource->desc().deviceBytes());
    return bytes;
}

void Pass::noteUse(Resource& resource, bool reads, bool writes, std::optional<Place> place) {
    if (place)
        needs_.push_back({&resource, *place, writes});
    if (reads && !contains(reads_, &resource))
        reads_.push_back(&resource);
    if (writes && !contains(writes_, &resource))
        writes_.push_back(&resource);
}

} // namespace gpulab
