#include "formats/codecs.h"
#include "formats/csv_rows.h"
#include "formats/data_file.h"

namespace gpulab {
namespace {

/// `mar1` and `sept2` turn into dates in a spreadsheet.
bool looksLikeDate(const std::string& lower) {
    const std::size_t digit = lower.find_first_of("0123456789");
    if (digit < 3 || digit == std::string::npos ||
        lower.find_first_not_of("0123456789.", digit) != std::string::npos)
        return false;
    return std::ranges::any_of(
        split("january february march april may june july august september october november december", ' '),
        [&](const std::string& month) { return month.starts_with(lower.substr(0, digit)); });
}

} // namespace

std::string csvCell(const std::string& name) {
    const std::string lower = toLower(name);
    const bool startsAsWord = !name.empty() && isIdentifierChar(name[0]) && !isDigit(name[0]);
    const bool safe = startsAsWord && !parseNumber(name) && !codecs::isMissingValue(name) &&
                      !looksLikeDate(lower) && !isOneOf(lower, {"true", "false"});
    const std::string cell = safe ? name : "'" + name;
    // Excel takes a file that starts with ID for another format.
    const bool needsQuotes = cell.find_first_of(",;\"\t\r\n") != std::string::npos || cell == "ID";
    return needsQuotes ? '"' + replaceAll(cell, "\"", "\"\"") + '"' : cell;
}

std::string codecs::encodeCsv(const Data& data) {
    const Shape& shape = data.shape;
    const std::vector<Field> scalars = scalarsOf(shape.element);
    const bool named = shape.element.kind == Layout::Kind::Struct;
    std::string text;
    for (std::size_t i = 0; named && i < scalars.size(); ++i)
        text += csvCell(scalars[i].path) + (i + 1 < scalars.size() ? ',' : '\n');

    const bool asImage = !named && shape.width > 0 && shape.count % shape.width == 0;
    const std::size_t perRow = asImage ? shape.width : 1;
    for (std::size_t i = 0; i < shape.count; ++i) {
        for (const Field& scalar : scalars) {
            const std::string number = formatScalar(scalar.scalar, data.at(i) + scalar.offset);
            // A spreadsheet would run -inf as a formula. Readers of numbers skip the space.
            text.append(number == "-inf" ? " " : "").append(number).append(",");
        }
        if ((i + 1) % perRow == 0)
            text.back() = '\n';
    }
    // Two columns of whole floats would read back as one with decimal commas.
    if (perRow == 2 && scalars.size() == 1 && !isInteger(scalars[0].scalar) && !contains(text, '.'))
        if (const std::size_t end = text.find_first_not_of("-0123456789");
            end != std::string::npos && text[end] == ',')
            text.insert(end, ".0");
    return text;
}

} // namespace gpulab
