#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

namespace gpulab {

/// A value that the user sets with a control or with `--set`.
struct Param {
    enum class Type { Float, Int, Uint, Switch, Choice, Colour };
    std::string name;
    Type type = Type::Float;
    std::vector<double> value; ///< One per component; for a choice, the option's index.
    std::optional<double> min;
    std::optional<double> max;
    Names options;
    std::string label;
    std::string help;
    Location where;
    bool operator==(const Param&) const = default;
};

/// Sets the value from text such as `0.5`, `1,0,0`, `#ff8000`, `true` or `max`.
void assign(Param& param, const std::string& text, const Location& where = {});
/// The text that `assign` reads back.
std::string valueText(const Param& param);

} // namespace gpulab
