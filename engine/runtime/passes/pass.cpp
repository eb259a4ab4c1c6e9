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

void Pass::noteKernel(const Kernel& kernel) {
    device_ = kernel.device;
    whyVirtual_ = kernel.whyVirtual;
    hasLoops_ |= !kernel.loops.empty();
}

void Pass::noteNeed(Resource& resource, bool reads, bool writes, bool linear) {
    needs_.push_back({&resource, writes, linear});
    noteUse(resource, reads, writes);
}

void Pass::noteUse(Resource& resource, bool reads, bool writes) {
    if (reads && !contains(reads_, &resource))
        reads_.push_back(&resource);
    if (writes && !contains(writes_, &resource))
        writes_.push_back(&resource);
}

} // namespace gpulab
