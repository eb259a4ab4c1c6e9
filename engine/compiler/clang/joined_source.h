#pragma once

#include "base/sources.h"
#include "compiler/source/mapped_source.h"

namespace gpulab {

/// A file with the user's includes put in, so that clang opens no file of theirs: it could not keep to a
/// lesson's folder, nor see unsaved text.
struct JoinedSource {
    MappedSource source; ///< Each of the user's files once, as written.
    std::string text;    ///< For clang, with `#line`. Only the system's headers are still included.
    /// Why an include was left out, by its place. It matters only if clang gets there.
    std::vector<std::pair<std::string, std::exception_ptr>> refusals;
};

/// `ending` is more code, which is screened as the rest is.
JoinedSource joinIncludes(const std::string& path, Sources& sources, const Location& namedAt,
                          const std::string& ending = "");

} // namespace gpulab
