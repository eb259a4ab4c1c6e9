#include "formats/codecs.h"
#include "formats/columns.h"
#include "formats/csv_numbers.h"
#include "formats/csv_rows.h"

#include <numeric>

namespace gpulab::codecs {
namespace {

bool isAsciiLetter(char c) {
    return isIdentifierChar(c) && !isDigit(c) && c != '_';
}

/// As in a title or a column's name. A mistyped or decorated number, such as `1.2.3` or `$5`, is not.
bool isWords(const std::string& cell) {
    if (isSpeltNumber(cell))
        return false;
    std::string_view rest = cell;
    for (const std::string_view sign :
         {"'", "=", "(", "<", ">", "~", "+", "-", "\u2212", "$", "€", "£", "¥", " "})
        rest.remove_prefix(rest.starts_with(sign) ? sign.size() : 0);
    const bool fullWidthDigit = rest >= "\uFF10" && rest < "\uFF1A";
    if (rest.empty() || (!fullWidthDigit && !isDigit(rest[0]) && rest[0] != '.' && rest[0] != ','))
        return true;
    // Such as "2024 results". A unit is shorter.
    constexpr int shortestWord = 4;
    return !std::ranges::search_n(rest, shortestWord, true, {}, isAsciiLetter).empty();
}

bool isHeading(const CsvRow& row) {
    // One column may well be called NA.
    return std::ranges::all_of(row.cells, isWords) && !std::ranges::all_of(row.cells, isMissingValue);
}

bool isEmptyOrNumber(const std::string& cell) {
    return cell.empty() || isSpeltNumber(cell);
}

bool hasDigitsButNoLetters(const std::string& cell) {
    return std::ranges::any_of(cell, isDigit) && std::ranges::none_of(cell, isAsciiLetter);
}

/// Moves past the last row of words above the numbers, and returns those rows. The last is the heading, and
/// whatever is above that is a title.
std::vector<CsvRow> takeWordRows(CsvRows& rows, const std::string& file, Diagnostics& doubts) {
    std::vector<CsvRow> taken;
    CsvRows ahead = rows;
    std::optional<int> suspect;
    for (CsvRow row; ahead.next(row) && !std::ranges::all_of(row.cells, isEmptyOrNumber);) {
        // A row with numbers, or one right under what looks like a heading for it, may be data with a
        // mistake.
        const bool underHeading = !taken.empty() && row.skipped == 0 &&
                                  taken.back().cells.size() == row.cells.size() &&
                                  (row.cells.size() > 1 || !contains(taken.back().cells[0], ' ') ||
                                   std::ranges::any_of(row.cells[0], isDigit));
        if (!suspect &&
            (!isHeading(row) || underHeading || std::ranges::all_of(row.cells, hasDigitsButNoLetters)))
            suspect = row.line;
        if (isHeading(row)) {
            taken.push_back(row);
            rows = ahead;
        }
    }
    if (suspect && !taken.empty() && *suspect <= taken.back().line)
        doubts.push_back(
            {Severity::Note,
             {file, *suspect},
             fmt::format("this row gives no values: the numbers are taken to start below line {}",
                         taken.back().line)});
    return taken;
}

std::size_t emptyCellsAtStart(const CsvRow& row) {
    return std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin();
}

/// What has to be known of all rows before one can be read.
struct Survey {
    NumberSpelling spelling;
    CsvRow first;
    std::size_t margin = SIZE_MAX; ///< Empty columns to the left of the table.
    bool pairs = true;             ///< Each row may be one number, cut at a decimal comma.
    bool thousands = true;         ///< Each row may be one number, cut at thousands separators.
    bool padded = false;           ///< As the `05` of `1,05`, which no program writes as a number.
    bool ragged = false;

    std::size_t columns() const { return first.cells.size() - margin; }
};

bool isDigits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, isDigit);
}

std::string_view withoutMinus(std::string_view cell) {
    return cell.substr(cell.starts_with('-') ? 1 : 0);
}

/// As `1,5` or `1.234,5`.
bool mayHaveDecimalComma(const Names& cells) {
    const std::string_view whole = withoutMinus(cells[0]);
    return (isDigits(whole) || isGrouped(whole, '.')) && cells.size() <= 2 &&
           (cells.size() == 1 || (!cells[1].empty() && isDigit(cells[1][0]) && !contains(cells[1], '.')));
}

/// As `1,234` or `1,234.5`.
bool mayHaveThousands(const Names& cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::string_view cell = i == 0 ? withoutMinus(cells[i]) : cells[i];
        const std::string_view whole = i + 1 == cells.size() ? cell.substr(0, cell.find('.')) : cell;
        if (!isDigits(whole) || (i > 0 && whole.size() != 3))
            return false;
    }
    return true;
}

Survey surveyOf(CsvRows rows) {
    Survey survey{NumberSpelling(rows.separator())};
    survey.pairs = survey.thousands = rows.separator() == ',' && !rows.separatorStated();
    for (CsvRow row; rows.next(row);) {
        const Names& cells = row.cells;
        if (survey.first.cells.empty())
            survey.first = row;
        survey.margin = std::min(survey.margin, emptyCellsAtStart(row));
        for (const std::string& cell : cells)
            survey.spelling.learnFrom(cell);
        survey.pairs = survey.pairs && mayHaveDecimalComma(cells);
        survey.thousands = survey.thousands && mayHaveThousands(cells);
        survey.ragged |= cells.size() != survey.first.cells.size();
        for (std::size_t i = 1; i < cells.size(); ++i)
            survey.padded |= cells[i].size() > 1 && cells[i][0] == '0' && isDigit(cells[i][1]);
    }
    return survey;
}

Names columnNames(const CsvRow& heading, const Survey& survey) {
    return {heading.cells.begin() + std::min(survey.margin, emptyCellsAtStart(heading)), heading.cells.end()};
}

/// Without a spreadsheet's apostrophe, or a unit as in `x (m)`.
std::string bareName(std::string_view cell) {
    cell.remove_prefix(cell.starts_with('\'') ? 1 : 0);
    return std::string(trim(cell.substr(0, std::min(cell.find('('), cell.find(" [")))));
}

/// Which column gives each of a row's numbers. Columns named after the element's members may be in any order.
/// The names may stand above a row of units, or in a comment, as `numpy.savetxt` writes them.
std::vector<std::size_t> columnOrder(std::vector<CsvRow> headings, char separator, const Survey& survey,
                                     const Layout& element, const std::string& file, Diagnostics& doubts) {
    const std::vector<Field> scalars = scalarsOf(element);
    const bool hasHeading = !headings.empty();
    const std::string& comment = survey.first.comment;
    CsvRow commented{split(comment, contains(comment, separator) ? separator : ','), survey.first.skipped};
    std::erase(commented.cells, "");
    headings.insert(headings.begin(), commented);

    std::vector<std::size_t> order;
    for (auto heading = headings.rbegin(); heading != headings.rend() && order.empty(); ++heading) {
        Names names;
        std::ranges::transform(columnNames(*heading, survey), std::back_inserter(names), bareName);
        if (names.size() != survey.columns() || names.size() != scalars.size())
            continue;
        const bool namesMembers = std::ranges::any_of(names, [&](const std::string& name) {
            return std::ranges::any_of(
                scalars, [&](const Field& field) { return toLower(field.path) == toLower(name); });
        });
        Diagnostics found;
        if (namesMembers || (hasHeading && heading == headings.rbegin()))
            order = matchColumns(names, element, {file, heading->line}, found);
        if (!order.empty() || !found.empty())
            doubts = found;
    }
    if (order.empty()) {
        order.resize(survey.columns());
        std::iota(order.begin(), order.end(), 0);
    }
    return order;
}

/// `numbers` is how many a row must have, or 0 for any.
void checkHeading(const CsvRow& heading, const Survey& survey, std::size_t numbers, const std::string& file) {
    const Names names = columnNames(heading, survey);
    const std::size_t columns = survey.columns();
    const bool title = names.size() == 1 && !survey.pairs && !survey.thousands;
    if (names.empty() || title)
        return;
    if (names.size() > columns)
        failInput({file, survey.first.line},
                  fmt::format("there is no number under '{}' of the heading at line {}", names[columns],
                              heading.line));
    if (names.size() != columns)
        failInput(
            {file, heading.line},
            fmt::format("this heading has {} cell(s), and line {} has {}: write numbers without thousands "
                        "separators, put sep=; on the first line if they have decimal commas, or start "
                        "this line with # if it is a title",
                        names.size(), survey.first.line, columns));
    if (columns > 1 && numbers > 0 && columns != numbers)
        failInput(
            {file, heading.line},
            fmt::format("there are {} named columns ({}), and an element holds {} number(s): keep only the "
                        "columns that you want, or start this line with # to read every number in order",
                        columns, join(names, ", "), numbers));
}

/// Without a heading, nothing else tells a list of single numbers from one of twice as many.
Diagnostics doubtsAboutCommas(const Survey& survey, Scalar scalar, const std::string& file) {
    const bool decimal = survey.pairs && !isInteger(scalar);
    if (survey.columns() < 2 || !(decimal || survey.thousands))
        return {};
    const Location where{file, survey.first.line};
    const std::string doubt = fmt::format(
        "'{}' could be one number or {}: put sep=, on the first line if commas separate numbers, or else {}",
        join(survey.first.cells, ","), survey.columns(),
        decimal ? "sep=; for decimal commas" : "leave out thousands separators");
    if (survey.padded || survey.ragged)
        failInput(where, doubt);
    return {{Severity::Warning, where, doubt + ". They are read as separate numbers"}};
}

void checkLength(const CsvRow& row, const Survey& survey, bool last, const std::string& file) {
    const std::size_t length = row.cells.size() - survey.margin;
    if (length == survey.columns())
        return;
    // Words in the row, as in a footer, are the better clue.
    if (const auto word = std::ranges::find_if_not(row.cells, isEmptyOrNumber); word != row.cells.end())
        failNotANumber(*word, {file, row.line});
    const char* hint = last && length < survey.columns() ? "; is the file cut short?"
                       : survey.thousands                ? "; leave out thousands separators"
                       : survey.pairs ? "; put sep=; on the first line if these are decimal commas"
                                      : "";
    failInput({file, row.line}, fmt::format("this row has {} numbers, and the rows before it have {}{}",
                                            length, survey.columns(), hint));
}

} // namespace

Array decodeCsv(const std::string& text, const Layout& element, bool asImage, const std::string& file,
                Losses& losses) {
    CsvRows rows(text, file);
    Diagnostics notes;
    const std::vector<CsvRow> wordRows = takeWordRows(rows, file, notes);
    const CsvRow heading = wordRows.empty() ? CsvRow{} : wordRows.back();
    const Survey survey = surveyOf(rows);
    if (survey.first.cells.empty())
        return {Data(arrayShape(element, 0)), {0, 0}};
    if (survey.columns() == 0)
        failInput({file, survey.first.line}, "this row has only empty cells; missing values cannot be read");
    const std::vector<Field> targets = scalarsOf(element);
    checkHeading(heading, survey, asImage ? 0 : targets.size(), file);
    Diagnostics doubts;
    if (targets.size() == 1 && !asImage)
        doubts = doubtsAboutCommas(survey, targets[0].scalar, file);

    Diagnostics aboutNames;
    const std::vector<std::size_t> order =
        columnOrder(wordRows, rows.separator(), survey, element, file, aboutNames);
    addUnique(notes, aboutNames);

    std::string packed;
    std::size_t count = 0;
    Location where{file};
    std::vector<int> gaps;
    for (CsvRow row; rows.next(row);) {
        where.line = row.line;
        // A spreadsheet writes an empty cell of a single column as an empty row.
        if (row.skipped > 0 && (count > 0 || (heading.line > 0 && survey.columns() == 1)))
            gaps.push_back(row.skipped);
        checkLength(row, survey, rows.endedAbruptly(), file);
        for (const std::size_t column : order) {
            const Scalar scalar = targets[count++ % targets.size()].scalar;
            const std::string& cell = row.cells[survey.margin + column];
            packed.append(sizeOf(scalar), '\0');
            storeCell(scalar, survey.spelling.plain(cell, isInteger(scalar), where, doubts), where,
                      &packed[packed.size() - sizeOf(scalar)], losses);
        }
        checkDataSize(count / targets.size(), element, file);
    }
    if (!gaps.empty())
        notes.push_back(
            {Severity::Note,
             {file, gaps[0]},
             fmt::format("this row is empty or a comment{}, so it gives no value and the later ones move up",
                         gaps.size() > 1
                             ? fmt::format(", as are those at {} more places", formatCount(gaps.size() - 1))
                             : "")});
    addUnique(doubts, notes);

    // Loose numbers can still be regrouped, as when a grey table fills a colour texture.
    const bool loose = fieldsOf(element).size() == 1;
    if (!loose && count % targets.size() != 0)
        failInput({file}, fmt::format("{} numbers do not divide into elements of {}, which have {} each",
                                      formatCount(count), element.typeName, targets.size()));
    return {fromPackedBytes(packed, loose ? arrayShape(vectorLayout(targets[0].scalar, 1), count)
                                          : arrayShape(element, count / targets.size())),
            {count / survey.columns(), survey.columns()},
            doubts};
}

} // namespace gpulab::codecs
