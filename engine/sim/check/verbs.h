#pragma once

#include "sim/observer.h"

namespace gpulab::sim {

inline const char* verbOf(AccessKind kind) {
    return kind == AccessKind::Load ? "reads" : kind == AccessKind::Store ? "writes" : "atomically updates";
}

} // namespace gpulab::sim
