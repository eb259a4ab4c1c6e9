#pragma once

#include "sim/check/subject.h"

#include <set>

namespace gpulab::sim {

/// What only the text of a kernel tells about its accesses.
class SourceFacts {
public:
    explicit SourceFacts(const Subject& subject);

    struct OfSite {
        bool bookkeeping = false;
        bool finishesSharing = false; ///< Inside `FinishedCrossGroupSharing`.
        bool ignoresAtomics = false;  ///< Its atomics are statements, whose results go nowhere.
        bool declaresRace = false;    ///< On its own line, or on one that called it.
    };
    const OfSite& operator[](SiteId site) const { return sites_[site]; }

    /// An exchange may be what first writes a word.
    bool exchanges(SiteId site) const;
    /// Whether a site that loads `loaded` (`lights[2]`) can have a use for its `part` (`lights[2].colour.w`).
    /// A struct is often copied whole and a vector loaded for a swizzle, though only some fields matter.
    bool uses(SiteId site, std::string_view loaded, std::string_view part) const;
    /// Constants have no names in SPIR-V. This is the constant array that the site's line indexes, if it has
    /// just one.
    std::string indexedConstant(SiteId site) const;

private:
    std::string_view glslLine(SiteId site) const;
    bool ignoresAtomics(SiteId site) const;

    const Subject& subject_;
    Names lines_;
    std::vector<OfSite> sites_;
    std::set<std::string, std::less<>> readMembers_; ///< Each name after a dot that is not just assigned to.
};

} // namespace gpulab::sim
