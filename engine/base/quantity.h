#pragma once

#include "base/text.h"

namespace gpulab {

/// "1 record" or "1,024 records", for a noun whose plural takes an s.
inline std::string quantity(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

} // namespace gpulab
