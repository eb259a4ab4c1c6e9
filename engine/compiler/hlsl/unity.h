#pragma once

#include "compiler/source/preprocess/dialect.h"

#include "base/text.h"

namespace gpulab::hlsl {

/// What the pragmas of a Unity `.compute` file say.
struct UnityPragmas {
    struct Kernel {
        std::string name;
        Defines defines;
    };

    explicit UnityPragmas(std::string_view text);

    /// `given`, with the kernel's own, and the first keyword of each set from which it has none.
    Defines definesFor(const std::string& kernel, Defines given) const;

    std::vector<Kernel> kernels;
    std::vector<Names> keywordSets; ///< Of `multi_compile`.
};

} // namespace gpulab::hlsl
