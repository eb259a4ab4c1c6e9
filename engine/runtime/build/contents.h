#pragma once

#include "base/data.h"
#include "base/diagnostic.h"
#include "runtime/request.h"

#include <functional>

/// The data that a resource starts with.
namespace gpulab {

struct Contents {
    std::string key; ///< Equal keys make equal data.
    bool fromFile = false;
    std::string element; ///< Repeated throughout, unless there is a `make`.
    std::function<Data()> make;
};

/// One element with the given components; a single value fills them all.
std::string elementOf(const Layout& layout, const std::vector<double>& values, const Location& where);
/// Sets a number, counted through the elements. Throws if its type cannot hold the value.
void setNumber(Data& data, const std::vector<Field>& scalars, std::size_t index, double value,
               const Location& where);
/// A number, counted through the header and then the elements; its offset is from the start of the data.
std::optional<Field> numberIn(const Shape& shape, std::size_t index);
/// 0, 1, 2, ... through every number. Narrow types wrap.
Data iotaData(const Shape& shape);
/// Shadertoy's three rows: keys that are down, that have just gone down, and that are toggled.
/// VS Code's extension has a fourth, for those that have just gone up.
Data keyboardData(const Shape& shape, const FrameInput& input);
/// Without a range, every value of an integer type, or 0 to 1. The upper bound is never reached.
Data randomData(const Shape& shape, std::uint64_t seed, std::optional<std::pair<double, double>> range);

} // namespace gpulab
