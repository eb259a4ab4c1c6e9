#pragma once

#include "base/diagnostic.h"
#include "base/layout.h"
#include "base/text.h"

namespace gpulab::codecs {

/// Matches a CSV's columns, or the numbers of a NumPy record, to an element's by name: for each number of the
/// element, the column that fills it. Empty if the names say nothing, and the numbers are to be taken in
/// order.
std::vector<std::size_t> matchColumns(const Names& columns, const Layout& element, const Location& where,
                                      Diagnostics& doubts);

} // namespace gpulab::codecs
