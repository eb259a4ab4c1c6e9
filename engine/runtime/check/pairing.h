#pragma once

#include "runtime/check/compare.h"

#include <cmath>

namespace gpulab {

/// Wide enough to tell all 64-bit integers apart.
inline long double valueOf(const Field& scalar, const char* element) {
    const char* at = element + scalar.offset;
    return scalar.scalar == Scalar::U64   ? static_cast<long double>(loadAs<std::uint64_t>(at))
           : scalar.scalar == Scalar::I64 ? static_cast<long double>(loadAs<std::int64_t>(at))
                                          : loadScalar(scalar.scalar, at);
}

/// Pairs the numbers of the learner's elements with the expected ones: by name if it can, else in order.
class Pairing {
public:
    Pairing(const Layout& yours, const Layout& expected, const CompareSpec& rules)
        : yours_(scalarsOf(yours)), expected_(scalarsOf(expected)), rules_(rules) {
        std::map<std::string, Field> byPath;
        for (const Field& scalar : yours_)
            byPath[scalar.path] = scalar;
        std::vector<Field> named;
        for (const Field& scalar : expected_)
            if (byPath.contains(scalar.path))
                named.push_back(byPath[scalar.path]);
        if (named.size() == expected_.size())
            yours_ = named;
    }

    bool possible() const { return yours_.size() == expected_.size(); }
    const std::vector<Field>& yours() const { return yours_; }
    const std::vector<Field>& expected() const { return expected_; }

    bool agree(std::size_t number, const char* yours, const char* expected) const {
        const long double got = valueOf(yours_[number], yours);
        const long double wanted = valueOf(expected_[number], expected);
        if (!std::isfinite(got) || !std::isfinite(wanted))
            return got == wanted || (std::isnan(got) && std::isnan(wanted));
        return std::abs(got - wanted) <= rules_.tolerance + rules_.relative * std::abs(wanted);
    }

    std::optional<std::size_t> firstDifference(const char* yours, const char* expected) const {
        for (std::size_t number = 0; number < expected_.size(); ++number)
            if (!agree(number, yours, expected))
                return number;
        return std::nullopt;
    }

    std::string gotAndExpected(std::size_t number, const char* yours, const char* expected) const {
        const bool exact = rules_.tolerance == 0 && rules_.relative == 0;
        const long double margin =
            rules_.tolerance + rules_.relative * std::abs(valueOf(expected_[number], expected));
        return fmt::format(
            "got {}, expected {}{}", textOf(yours_[number], yours), textOf(expected_[number], expected),
            exact || !std::isfinite(margin) ? ""
                                            : fmt::format(" within {:.2g}", static_cast<double>(margin)));
    }

    static std::string textOf(const Field& scalar, const char* element) {
        const char* at = element + scalar.offset;
        return isUnorm(scalar.scalar) ? fmt::format("{:.{}g}", loadScalar(scalar.scalar, at),
                                                    scalar.scalar == Scalar::Unorm8 ? 3 : 5)
                                      : formatScalar(scalar.scalar, at);
    }

private:
    std::vector<Field> yours_;
    std::vector<Field> expected_;
    const CompareSpec& rules_;
};

/// Both sides around a difference, in the expected layout. The shorter side is filled up with zeros.
Evidence evidenceOf(const Data& yours, const Data& expected, const Pairing& pairing, std::size_t index,
                    std::size_t number);

} // namespace gpulab
