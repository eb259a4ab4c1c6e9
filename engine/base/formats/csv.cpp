#include "base/diagnostic.h"
#include "base/formats/codecs.h"
#include "base/text.h"

#include <charconv>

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

/// What spreadsheets and statistics programs write in place of a number.
bool isMissingValue(const std::string& cell) {
    const std::string text = toLower(trim(cell));
    return text.starts_with("err:") ||
           isOneOf(text, {"n/a",     "na",    "n.a.",   "<na>",    "null",    "none",    "nil",
                          "missing", "?",     "-",      "#n/a",    "#div/0!", "#value!", "#ref!",
                          "#name?",  "#num!", "#null!", "#spill!", "#calc!",  "#error!"});
}

/// The last line of words above the numbers. Any before it are titles.
struct Heading {
    Names cells;
    Location where;
};

/// `numbers` is how many a row must have, or 0 for any.
void checkHeading(const Heading& heading, const Location& firstRow, std::size_t columns,
                  std::size_t numbers) {
    if (heading.cells.empty())
        return;
    if (heading.cells.size() != columns)
        failInput(
            heading.where,
            fmt::format("this heading has {} cell(s), and line {} has {}: write numbers without thousands "
                        "separators and with a decimal point, or start this line with # if it is a title",
                        heading.cells.size(), firstRow.line, columns));
    if (columns > 1 && numbers > 0 && columns != numbers)
        failInput(
            heading.where,
            fmt::format("there are {} named columns ({}), and an element holds {} number(s): keep only the "
                        "columns that you want, or start this line with # to read every number in order",
                        columns, join(heading.cells, ", "), numbers));
}

/// The last row tells, since a title or a comment may hold any punctuation.
char separatorOf(const Names& lines) {
    for (auto line = lines.rbegin(); line != lines.rend(); ++line)
        if (const std::string_view row = trim(*line); !row.empty() && row[0] != '#')
            return contains(row, ';') ? ';' : contains(row, '\t') ? '\t' : ',';
    return ',';
}

void appendNumber(Scalar scalar, std::string_view text, double value, std::string& packed) {
    packed.append(sizeOf(scalar), '\0');
    char* at = &packed[packed.size() - sizeOf(scalar)];
    storeScalar(scalar, at, value);
    // A double holds only 53 bits of a 64-bit integer.
    const auto storeExactly = [&](auto whole) {
        const char* end = text.data() + text.size();
        if (const auto result = std::from_chars(text.data(), end, whole);
            result.ec == std::errc{} && result.ptr == end)
            storeAs(at, whole);
    };
    if (scalar == Scalar::U64)
        storeExactly(std::uint64_t{});
    else if (scalar == Scalar::I64)
        storeExactly(std::int64_t{});
}

} // namespace

Array decodeCsv(const std::string& text, const Layout& element, bool asImage, const std::string& file) {
    const Names lines = split(text, '\n');
    const char separator = separatorOf(lines);

    const std::vector<Field> targets = scalarsOf(element);
    std::string packed;
    std::size_t count = 0;
    std::size_t columns = 0;
    std::size_t rows = 0;
    Heading heading;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Location where{file, static_cast<int>(index + 1)};
        const Names cells = cellsOf(lines[index], separator);
        if (cells.empty() || (trim(cells[0]).starts_with('#') && !isMissingValue(cells[0])))
            continue;
        // One column may well be called NA.
        if (rows == 0 && std::ranges::all_of(cells, isHeading) &&
            !std::ranges::all_of(cells, isMissingValue)) {
            heading = {cells, where};
            continue;
        }
        if (rows == 0)
            checkHeading(heading, where, cells.size(), asImage ? 0 : targets.size());
        for (const std::string& cell : cells) {
            // With another separator, a comma can only be the decimal mark.
            const std::optional<double> number =
                parseNumber(separator == ',' ? cell : replaceAll(cell, ",", "."));
            if (!number && isMissingValue(cell))
                failInput(where, fmt::format("'{}' is a missing value: put a number there, or delete the row",
                                             trim(cell)));
            if (!number)
                failInput(where, trim(cell).empty() ? "a cell is empty"
                                                    : fmt::format("'{}' is not a number", trim(cell)));
            const Scalar scalar = targets[count++ % targets.size()].scalar;
            if (!fits(scalar, *number))
                failInput(where, fmt::format("a {} cannot hold {}{}", toString(scalar), trim(cell),
                                             isUnorm(scalar) ? " (0 to 1)" : ""));
            appendNumber(scalar, trim(cell), *number, packed);
        }
        if (rows++ == 0)
            columns = cells.size();
        if (cells.size() != columns)
            failInput(where, fmt::format("this row has {} numbers, and the rows before it have {}",
                                         cells.size(), columns));
    }
    // Loose numbers can still be regrouped, as when a grey table fills a colour texture.
    const bool loose = fieldsOf(element).size() == 1;
    if (!loose && count % targets.size() != 0)
        failInput({file}, fmt::format("{} numbers do not divide into elements of {}, which have {} each",
                                      formatCount(count), element.typeName, targets.size()));
    return {fromPackedBytes(packed, loose ? arrayShape(vectorLayout(targets[0].scalar, 1), count)
                                          : arrayShape(element, count / targets.size())),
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
