#include "runtime/debug/host_inputs.h"

#include "device/virtual/sim_inputs.h"
#include "graph/scheduler.h"

#include <set>

namespace gpulab {

HostInputs::HostInputs(const Launch& launch, const sim::Kernel& kernel)
    : dispatch(simInputs(kernel, launch.bindings, launch.groups, launch.draw, [this](Memory& memory) {
          if (!copies_.contains(&memory))
              copies_[&memory] = memory.download();
          return std::span<char>(copies_[&memory]);
      })) {}

const char* HostInputs::arena() const {
    const auto found = dispatch.buffers.find(graph::settledBlock);
    return found == dispatch.buffers.end() ? nullptr : found->second.data();
}

std::span<const char> HostInputs::bytesOf(Resource& resource) const {
    for (const auto& [memory, bytes] : copies_)
        if (resource.storage().owns(*memory))
            return bytes;
    return {};
}

void HostInputs::upload(const sim::Kernel& kernel) const {
    std::set<const char*> written;
    for (const sim::MemoryObject& object : kernel.objects)
        if (object.written && dispatch.buffers.contains(object.name))
            written.insert(dispatch.buffers.at(object.name).data());
        else if (object.written && dispatch.images.contains(object.name))
            written.insert(dispatch.images.at(object.name).bytes.data());
    for (const auto& [memory, bytes] : copies_)
        // A cube's face starts inside its texture.
        if (const auto first = written.lower_bound(bytes.data());
            first != written.end() && std::less()(*first, bytes.data() + bytes.size()))
            memory->upload(bytes);
}

} // namespace gpulab
