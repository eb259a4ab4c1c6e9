#pragma once

#include "lesson/task.h"
#include "runtime/check/task_result.h"

namespace gpulab {

/// The most that each side of an Evidence holds.
constexpr std::size_t evidenceBytes = std::size_t{4} << 20;

struct Mismatch {
    std::string message; ///< Such as "element 256 of 1,003: got 0, expected 17 (747 elements differ)".
    std::shared_ptr<const Evidence> evidence; ///< Null if the elements are of different kinds.
};

/// Compares number by number, so padding does not count. A NaN equals only a NaN.
/// Of `rules`, it uses the margins and `unordered`.
std::optional<Mismatch> compareData(const Data& yours, const Data& expected, const CompareSpec& rules,
                                    bool isTexture);

/// A few elements from the first that differs, as a table: got, expected and their difference.
Names evidenceRows(const Evidence& evidence);

/// At most `count` elements, from `first` on. It stays an image if those are whole rows.
Data slice(const Data& data, std::size_t first, std::size_t count);

} // namespace gpulab
