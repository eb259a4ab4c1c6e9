#include "lesson/param.h"

#include "base/scalar.h"

#include <cmath>

namespace gpulab {
namespace {

std::optional<std::vector<double>> parseComponents(const Param& param, std::string_view text) {
    std::vector<double> values;
    if (param.type == Param::Type::Colour && text.starts_with('#') && text.size() % 2 == 1) {
        for (std::size_t i = 1; i < text.size(); i += 2)
            values.push_back(parseNumber(fmt::format("0x{}", text.substr(i, 2))).value_or(NAN) / 255);
    } else {
        if (text.starts_with('[') && text.ends_with(']'))
            text = text.substr(1, text.size() - 2);
        for (const std::string& piece : split(text, ','))
            values.push_back(parseNumber(piece).value_or(NAN));
    }
    if (param.type == Param::Type::Colour && values.size() == 3 && param.value.size() == 4)
        values.push_back(1);
    if (values.size() == 1)
        values.assign(param.value.size(), values.front() + 0.0);
    const bool finite =
        std::all_of(values.begin(), values.end(), [](double value) { return std::isfinite(value); });
    return finite && values.size() == param.value.size() ? std::optional(values) : std::nullopt;
}

/// For `1,000` or `0,5` given as one number.
std::string commaAdvice(std::string_view text) {
    if (!contains(text, ','))
        return "";
    const std::string joined = replaceAll(std::string(text), ",", "");
    const std::string fraction = replaceAll(std::string(text), ",", ".");
    const bool thousands = parseNumber(joined) && joined.find_first_not_of("-0") < text.find(',') &&
                           std::min(text.find('.'), text.size()) - text.rfind(',') == 4;
    if (thousands && parseNumber(fraction))
        return fmt::format(": the comma could separate thousands or be a decimal comma; write {} or {}",
                           joined, fraction);
    if (thousands)
        return ": leave out the thousands separators, as in " + joined;
    return parseNumber(fraction) ? ": write a decimal point, as in " + fraction : "";
}

} // namespace

void assign(Param& param, const std::string& text, const Location& where) {
    const auto fail = [&](const std::string& rule) {
        failInput(where, fmt::format("{} cannot be '{}'{}", param.name, text, rule));
    };
    if (param.type == Param::Type::Choice) {
        const auto found = std::find(param.options.begin(), param.options.end(), text);
        if (found == param.options.end())
            fail(suggestion(text, param.options));
        param.value = {static_cast<double>(found - param.options.begin())};
        return;
    }
    if (param.type == Param::Type::Switch) {
        const bool on = isOneOf(toLower(text), {"true", "on", "1"});
        if (!on && !isOneOf(toLower(text), {"false", "off", "0"}))
            fail(": it takes true or false");
        param.value = {on ? 1.0 : 0.0};
        return;
    }

    const std::optional<std::vector<double>> values = parseComponents(param, trim(text));
    if (!values && param.value.size() == 1)
        if (const std::string advice = commaAdvice(trim(text)); !advice.empty())
            fail(advice);
    if (!values)
        fail(param.value.size() == 1
                 ? ": it takes a number"
                 : fmt::format(": it takes {} numbers with commas between", param.value.size()));
    const Scalar scalar = param.type == Param::Type::Int    ? Scalar::I32
                          : param.type == Param::Type::Uint ? Scalar::U32
                                                            : Scalar::F64;
    for (const double value : *values) {
        if (!fits(scalar, value))
            fail(fmt::format(": it takes a whole number that fits in {}",
                             scalar == Scalar::I32 ? "an int" : "a uint"));
        if (param.min && value < *param.min)
            fail(fmt::format(": its minimum is {}", *param.min));
        if (param.max && value > *param.max)
            fail(fmt::format(": its maximum is {}", *param.max));
    }
    param.value = *values;
}

std::string valueText(const Param& param) {
    if (param.type == Param::Type::Choice)
        return param.options.at(static_cast<std::size_t>(param.value[0]));
    if (param.type == Param::Type::Switch)
        return param.value[0] != 0 ? "true" : "false";
    Names components;
    for (const double value : param.value)
        components.push_back(fmt::format("{}", value));
    return join(components, ",");
}

} // namespace gpulab
