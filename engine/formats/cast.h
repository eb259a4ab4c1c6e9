#pragma once

#include "base/data.h"
#include "base/diagnostic.h"

/// Puts a file's numbers into a resource's type, and tells what that loses.
namespace gpulab::codecs {

/// It holds every 64-bit integer and every double, so that a conversion rounds only once.
using Exact = long double;

Exact loadExact(Scalar scalar, const char* at);

/// Counts the numbers that arrive changed, for one warning about range and one about precision.
class Losses {
public:
    enum class Kind { Range, Precision };

    /// `halves`: floats end up as half floats.
    explicit Losses(bool halves = false) : halves_(halves) {}

    /// Stores the nearest that the scalar holds, or for an integer the value without its fraction.
    /// Gives what it stored.
    Exact store(Scalar scalar, Exact value, char* at) const;
    /// Does nothing if the two are the same number.
    void note(Scalar scalar, Exact given, Exact stored, const Location& where);
    Diagnostics warnings() const;
    bool halves() const { return halves_; }

private:
    struct Tally {
        std::size_t count = 0;
        Diagnostic first;
    };

    bool halves_;
    Tally tallies_[2];
};

/// Converts as NumPy's `astype` does, and refuses what that leaves undefined. `order` gives, for each number
/// of an element, the number of the source's element that fills it; if empty, they are taken in order.
Data castNumbers(const Data& from, const Layout& element, const std::vector<std::size_t>& order,
                 const std::string& file, Losses& losses);

/// As `convertImage`. A change counts as lost only if converting back does not undo it.
Data castImage(const Data& image, Scalar scalar, int channels, const std::string& file, Losses& losses);

} // namespace gpulab::codecs
