#include "runtime/check/compare.h"

#include "runtime/check/pairing.h"

#include "base/quantity.h"

#include <cmath>
#include <numeric>

namespace gpulab {
namespace {

/// How many candidates an element is tried against, when near ties leave the sorted order in doubt.
constexpr std::size_t matchWindow = 4096;

/// Such as `7`, `(1, 2)` or `{plot = 3, floors = 1}`. The number `kept` is never among those left out.
std::string elementText(const Layout& layout, const std::vector<Field>& scalars, const char* element,
                        std::size_t kept) {
    constexpr std::size_t mostNumbers = 6;
    const bool named = layout.kind == Layout::Kind::Struct;
    Names numbers;
    for (std::size_t i = 0; i < scalars.size(); ++i)
        if (i < mostNumbers || i == kept)
            numbers.push_back((named ? scalars[i].path + " = " : "") + Pairing::textOf(scalars[i], element));
        else if (numbers.back() != "...")
            numbers.emplace_back("...");
    const std::string list = join(numbers, ", ");
    return named ? "{" + list + "}" : scalars.size() == 1 ? list : "(" + list + ")";
}

/// Number by number, with NaN last.
bool comesBefore(const std::vector<Field>& leftScalars, const char* left,
                 const std::vector<Field>& rightScalars, const char* right) {
    for (std::size_t i = 0; i < leftScalars.size(); ++i) {
        const long double a = valueOf(leftScalars[i], left);
        const long double b = valueOf(rightScalars[i], right);
        if (a != b && !(std::isnan(a) && std::isnan(b)))
            return std::isnan(b) || a < b;
    }
    return false;
}

Data sorted(const Data& data, const std::vector<Field>& scalars) {
    std::vector<std::size_t> order(data.shape.count);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return comesBefore(scalars, data.at(a), scalars, data.at(b));
    });
    Data result(arrayShape(data.shape.element, order.size()));
    for (std::size_t i = 0; i < order.size(); ++i)
        std::memcpy(result.at(i), data.at(order[i]), data.shape.element.size);
    return result;
}

struct Difference {
    std::string message;
    std::size_t index = 0;
    std::size_t number = 0;
};

std::string placeOf(const Shape& shape, std::size_t index, const Field& scalar, std::size_t number,
                    bool isTexture) {
    const std::string field = scalar.path.empty() ? "" : ", field " + scalar.path;
    const auto width = static_cast<std::size_t>(std::max(shape.width, 1));
    const std::size_t row = index / width;
    if (!isTexture || shape.width == 0)
        return fmt::format("element {} of {}{}{}", formatCount(index), formatCount(shape.count),
                           shape.width > 0 ? fmt::format(" (column {}, row {})", index % width, row) : "",
                           field);
    return fmt::format("texel ({}, {}) of {}x{}{}{}", index % width, row % shape.height, shape.width,
                       shape.height, shape.layers > 1 ? fmt::format(", layer {}", row / shape.height) : "",
                       channelsOf(shape) > 1 ? fmt::format(", channel {}", "rgba"[number]) : "");
}

std::optional<Difference> differenceInOrder(const Data& yours, const Data& expected, const Pairing& pairing,
                                            bool isTexture) {
    const std::size_t common = std::min(yours.shape.count, expected.shape.count);
    std::optional<Difference> first;
    std::size_t differing = 0;
    for (std::size_t i = 0; i < common; ++i)
        if (const auto number = pairing.firstDifference(yours.at(i), expected.at(i));
            number && differing++ == 0)
            first = {placeOf(expected.shape, i, pairing.expected()[*number], *number, isTexture) + ": " +
                         pairing.gotAndExpected(*number, yours.at(i), expected.at(i)),
                     i, *number};
    if (first)
        first->message += fmt::format(" ({} {})", quantity(differing, isTexture ? "texel" : "element"),
                                      differing == 1 ? "differs" : "differ");
    return first;
}

/// Both sides are sorted.
std::optional<Difference> differenceAsSets(const Data& yours, const Data& expected, const Pairing& pairing,
                                           bool exact) {
    const std::size_t count = yours.shape.count;
    std::vector<bool> used(count);
    std::vector<std::size_t> missing;
    std::size_t low = 0;
    for (std::size_t i = 0; i < expected.shape.count; ++i) {
        const char* wanted = expected.at(i);
        while (low < count &&
               (used[low] || (comesBefore(pairing.yours(), yours.at(low), pairing.expected(), wanted) &&
                              (exact || !pairing.agree(0, yours.at(low), wanted)))))
            ++low;
        const std::size_t end = std::min(count, low + (exact ? 1 : matchWindow));
        bool found = false;
        for (std::size_t j = low; !found && j < end && pairing.agree(0, yours.at(j), wanted); ++j)
            if (!used[j] && !pairing.firstDifference(yours.at(j), wanted))
                used[j] = found = true;
        if (!found)
            missing.push_back(i);
    }
    const auto spare = static_cast<std::size_t>(std::find(used.begin(), used.end(), false) - used.begin());
    if (missing.empty() && spare == count)
        return std::nullopt;
    // Most often the two are one element that went wrong.
    const std::size_t number =
        !missing.empty() && spare < count
            ? pairing.firstDifference(yours.at(spare), expected.at(missing[0])).value_or(0)
            : 0;
    Names parts;
    if (!missing.empty())
        parts.push_back(fmt::format(
            "{} is missing ({} missing, of {})",
            elementText(expected.shape.element, pairing.expected(), expected.at(missing[0]), number),
            formatCount(missing.size()), formatCount(expected.shape.count)));
    if (spare < count)
        parts.push_back(
            fmt::format("{} is one too many ({} such)",
                        elementText(yours.shape.element, pairing.yours(), yours.at(spare), number),
                        formatCount(std::count(used.begin(), used.end(), false))));
    return Difference{join(parts, ", and "), missing.empty() ? spare : std::min(spare, missing[0]), number};
}

std::optional<Difference> differenceInHeader(const Data& yours, const Data& expected,
                                             const CompareSpec& rules) {
    if (!expected.shape.header)
        return std::nullopt;
    const Pairing pairing(yours.shape.header.value_or(Layout{.kind = Layout::Kind::Struct}),
                          *expected.shape.header, rules);
    if (!pairing.possible())
        return Difference{"the members before the array are not the expected ones"};
    const auto number = pairing.firstDifference(yours.bytes.data(), expected.bytes.data());
    if (!number)
        return std::nullopt;
    return Difference{
        fmt::format("member {}: {}", pairing.expected()[*number].path,
                    pairing.gotAndExpected(*number, yours.bytes.data(), expected.bytes.data()))};
}

} // namespace

std::optional<Mismatch> compareData(const Data& yours, const Data& expected, const CompareSpec& rules,
                                    bool isTexture) {
    if (yours.shape == expected.shape && yours.bytes == expected.bytes)
        return std::nullopt;
    const Pairing pairing(yours.shape.element, expected.shape.element, rules);
    if (!pairing.possible())
        return Mismatch{fmt::format("an element has {}, expected {}",
                                    quantity(pairing.yours().size(), "number"), pairing.expected().size())};

    const Data sortedYours = rules.unordered ? sorted(yours, pairing.yours()) : Data{};
    const Data sortedExpected = rules.unordered ? sorted(expected, pairing.expected()) : Data{};
    const Data& got = rules.unordered ? sortedYours : yours;
    const Data& wanted = rules.unordered ? sortedExpected : expected;
    std::optional<Difference> difference = differenceInHeader(yours, expected, rules);
    if (!difference)
        difference = rules.unordered
                         ? differenceAsSets(got, wanted, pairing, rules.tolerance == 0 && rules.relative == 0)
                         : differenceInOrder(got, wanted, pairing, isTexture);
    if (got.shape.count != wanted.shape.count) {
        const std::string counts = fmt::format("got {}, expected {}", quantity(got.shape.count, "element"),
                                               formatCount(wanted.shape.count));
        if (difference)
            difference->message = counts + "; " + difference->message;
        else
            difference = {counts, std::min(got.shape.count, wanted.shape.count)};
    }
    if (!difference)
        return std::nullopt;
    Evidence evidence = evidenceOf(got, wanted, pairing, difference->index, difference->number);
    evidence.probe = rules.probe;
    evidence.isTexture = isTexture && evidence.yours.shape.width > 0;
    evidence.sorted = rules.unordered;
    return Mismatch{difference->message, std::make_shared<const Evidence>(std::move(evidence))};
}

} // namespace gpulab
