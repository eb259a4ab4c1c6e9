#include "base/diagnostic.h"
#include "base/formats/codecs.h"
#include "base/text.h"

namespace gpulab::codecs {
namespace {

/// Splits at separators outside quotes, and drops the quotes and any empty cells at the end.
Names cellsOf(std::string_view line, char separator) {
    Names cells(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '"')
            quoted = !quoted;
        else if (c == separator && !quoted)
            cells.emplace_back();
        else
            cells.back() += c;
    }
    while (!cells.empty() && trim(cells.back()).empty())
        cells.pop_back();
    return cells;
}

/// Words, as in a title or a column name. A mistyped number such as `1.2.3` is not a heading.
bool isHeading(const std::string& cell) {
    const std::string_view text = trim(cell);
    return text.empty() || (!parseNumber(text) && !isDigit(text[0]) && text[0] != '-' && text[0] != '.');
}

} // namespace

Array decodeCsv(const std::string& text, const Layout& element, const std::string& file) {
    const Names lines = split(text, '\n');
    // The last row is data, whereas a title may hold any punctuation.
    const std::string_view body = trim(text);
    const std::string_view lastRow = body.substr(body.rfind('\n') + 1);
    const char separator = contains(lastRow, ';') ? ';' : contains(lastRow, '\t') ? '\t' : ',';

    const std::vector<Field> targets = scalarsOf(element);
    std::vector<double> numbers;
    std::size_t columns = 0;
    std::size_t rows = 0;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Location where{file, static_cast<int>(index + 1)};
        const Names cells = cellsOf(lines[index], separator);
        if (cells.empty() || trim(cells[0]).starts_with('#'))
            continue;
        if (rows == 0 && std::all_of(cells.begin(), cells.end(), isHeading))
            continue;
        for (const std::string& cell : cells) {
            // With another separator, a comma can only be the decimal mark.
            const std::optional<double> number =
                parseNumber(separator == ',' ? cell : replaceAll(cell, ",", "."));
            if (!number)
                failInput(where, trim(cell).empty() ? "a cell is empty"
                                                    : fmt::format("'{}' is not a number", trim(cell)));
            const Scalar scalar = targets[numbers.size() % targets.size()].scalar;
            if (!fits(scalar, *number))
                failInput(where, fmt::format("a {} cannot hold {}{}", toString(scalar), trim(cell),
                                             isUnorm(scalar) ? " (0 to 1)" : ""));
            numbers.push_back(*number);
        }
        if (rows++ == 0)
            columns = cells.size();
        if (cells.size() != columns)
            failInput(where, fmt::format("this row has {} numbers, and the rows before it have {}",
                                         cells.size(), columns));
    }
    const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()),
                                 numbers.size() * sizeof(double));
    return {fromPackedBytes(bytes, arrayShape(vectorLayout(Scalar::F64, 1), numbers.size())),
            {rows, columns}};
}

std::string encodeCsv(const Data& data) {
    const Shape& shape = data.shape;
    const std::vector<Field> scalars = scalarsOf(shape.element);
    const bool named = shape.element.kind == Layout::Kind::Struct;
    std::string text;
    for (std::size_t i = 0; named && i < scalars.size(); ++i)
        text += scalars[i].path + (i + 1 < scalars.size() ? ',' : '\n');

    const bool asImage = !named && shape.width > 0 && shape.count % shape.width == 0;
    const std::size_t perRow = asImage ? shape.width : 1;
    for (std::size_t i = 0; i < shape.count; ++i) {
        for (const Field& scalar : scalars)
            text.append(formatScalar(scalar.scalar, data.at(i) + scalar.offset)).append(",");
        if ((i + 1) % perRow == 0)
            text.back() = '\n';
    }
    return text;
}

} // namespace gpulab::codecs
