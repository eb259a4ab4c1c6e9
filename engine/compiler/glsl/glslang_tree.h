#pragma once

#include "compiler/glsl/stage_interface.h"

namespace gpulab {

/// How much of a limited thing one declaration takes.
struct Usage {
    std::string name;
    Location where;
    std::int64_t amount = 0;
    std::int64_t lastSlot = -1; ///< The last binding or location that it takes, if a `layout` says.
};

/// What glslang's syntax tree tells of a stage. SPIR-V has lost the places, and which locations were given.
struct StageTree {
    StageInterface interface;
    std::vector<Usage> uniformComponents; ///< Of those in use.
    std::vector<Usage> samplers;
    std::vector<Usage> images;
    std::vector<Usage> atomicCounters;
    std::vector<Usage> uniformBlocks;
    std::vector<Usage> storageBlocks;
    std::vector<Usage> sharedBytes;
    std::vector<Usage> inputLocations;
    std::vector<Usage> outputLocations;
};

/// From glslang's dump of a linked stage, before its locations and bindings are filled in.
StageTree readTree(std::string_view dump, const StageSource& source);

} // namespace gpulab
