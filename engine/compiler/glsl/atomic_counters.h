#pragma once

#include "compiler/source/mapped_source.h"

namespace gpulab {

/// Makes each `atomic_uint` a storage block of its name, so that it binds, shows and is checked like any
/// buffer. Adds to `head` the macros that stand for the counters' functions.
void lowerAtomicCounters(MappedSource& code, MappedSource& head);

} // namespace gpulab
