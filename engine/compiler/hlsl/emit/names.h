#pragma once

#include "base/text.h"

#include <set>

namespace gpulab::hlsl::emit {

/// The nearest identifier to an HLSL name that neither GLSL nor gpulab reserves.
std::string legalName(std::string_view name);

/// Hands out the GLSL names of one translation, in the order in which they are asked for. No name hides
/// another, so any text means the same wherever it stands.
class NameTable {
public:
    std::string global(std::string_view wanted);
    /// A name that is not global and that `isTaken` does not claim.
    template <class Predicate>
    std::string local(std::string_view wanted, Predicate isTaken) {
        const std::string stem = legalName(wanted);
        std::string name = stem;
        for (int n = 2; globals_.contains(name) || isTaken(name); ++n)
            name = numbered(stem, n);
        locals_.insert(name);
        return name;
    }

    static std::string numbered(const std::string& stem, int number);

private:
    std::set<std::string> globals_;
    std::set<std::string> locals_;
};

} // namespace gpulab::hlsl::emit
