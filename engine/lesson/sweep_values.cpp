#include "lesson/sweep_values.h"

#include "base/limits.h"

#include <cmath>

namespace gpulab {
namespace {

void expandRange(const std::string& item, std::size_t dots, Names& values) {
    const std::size_t mark = item.find_first_of("+*", dots + 3);
    const bool byFactor = mark != std::string::npos && item[mark] == '*';
    const double first = parseNumber(item.substr(0, dots)).value_or(NAN);
    const double last = parseNumber(item.substr(dots + 2, mark - dots - 2)).value_or(NAN);
    const double step = mark == std::string::npos ? 1 : parseNumber(item.substr(mark + 1)).value_or(NAN);
    if (!(first <= last) || !(byFactor ? step > 1 && first > 0 : step > 0))
        failInput({}, fmt::format("'{}' is not a rising range such as 1..8, 10..50+10 or 32..1024*2", item));
    for (int i = 0;; ++i) {
        const double value = byFactor ? first * std::pow(step, i) : first + i * step;
        if (value > last + std::abs(last) * 1e-12)
            return;
        if (values.size() >= limits::sweepValues)
            failInput({}, fmt::format("a sweep takes at most {} values", limits::sweepValues));
        values.push_back(fmt::format("{:.12g}", value));
    }
}

} // namespace

Names sweepValues(const std::string& text) {
    Names values;
    for (const std::string& piece : split(text, ',')) {
        const std::string item(trim(piece));
        if (const std::size_t dots = item.find(".."); dots != std::string::npos)
            expandRange(item, dots, values);
        else if (!item.empty())
            values.push_back(item);
    }
    if (values.empty())
        failInput({}, "the sweep has no values");
    return values;
}

std::string defaultSweep(const Param& param) {
    if (param.type == Param::Type::Choice || param.type == Param::Type::Switch)
        return param.options.empty() ? "false,true" : join(param.options, ",");
    const double value = param.value[0];
    const double min = param.min.value_or(std::min(value, 1.0));
    const double max = param.max.value_or(std::max(8 * std::abs(value), 8.0));
    if (!(min < max))
        return fmt::format("{}", value);
    if (param.type == Param::Type::Float)
        return fmt::format("{}..{}+{}", min, max, (max - min) / 8);
    if (max - min <= 8 || value < 1)
        return fmt::format("{}..{}+{}", min, max, std::ceil((max - min) / 8));
    // Doubling, around the present value and through it.
    double first = value;
    for (int halvings = 0; halvings < 4 && std::fmod(first, 2) == 0 && first / 2 >= min; ++halvings)
        first /= 2;
    return fmt::format("{:.0f}..{:.0f}*2", first, std::min(max, value * 16));
}

} // namespace gpulab
