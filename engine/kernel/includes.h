#pragma once

#include "base/sources.h"
#include "kernel/mapped_source.h"

namespace gpulab {

/// A file with its includes in place. They are looked for beside the including file, then among the
/// shipped includes. One that cannot be resolved becomes an `#error`, so it only counts where `#if` lets it.
/// One that leads outside the boundary is a Refusal wherever it stands.
MappedSource expandIncludes(const std::string& path, Sources& sources, const Location& namedAt = {});

} // namespace gpulab
