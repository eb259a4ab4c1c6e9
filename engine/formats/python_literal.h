#pragma once

#include "base/json.h"

namespace gpulab::codecs {

/// Reads the dictionary, lists, tuples, strings, integers and switches of a `.npy` header. A tuple becomes
/// an array whose `text` is "(".
Json parsePythonLiteral(std::string_view text, const std::string& file);

} // namespace gpulab::codecs
