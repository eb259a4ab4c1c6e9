#include "formats/csv_rows.h"

#include <utility>

namespace gpulab::codecs {
namespace {

constexpr std::size_t notFound = std::string_view::npos;

/// As `numpy.savetxt` writes them. `1 234` may be one number, and is left for an error.
bool isNumbersBetweenSpaces(std::string_view row) {
    Names words = split(row, ' ');
    std::erase(words, "");
    const auto isThousands = [](const std::string& word) {
        return std::min(word.find('.'), word.size()) == 3 && std::all_of(&word[0], &word[3], isDigit);
    };
    return words.size() > 1 &&
           std::ranges::all_of(words, [](auto& word) { return parseNumber(word).has_value(); }) &&
           !(words[0].size() <= 4 && std::all_of(words.begin() + 1, words.end(), isThousands));
}

/// In any language, as `#DIV/0!`, `#WERT!` or `#N/D`. A comment has spaces or small letters.
bool isSpreadsheetError(std::string_view cell) {
    const auto isProse = [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); };
    return cell.size() > 2 && cell[0] == '#' && !isDigit(cell[1]) && std::ranges::none_of(cell, isProse) &&
           (cell.ends_with('!') || cell.ends_with('?') || contains(cell, '/') || cell == "#NV" ||
            cell == "#YOK");
}

/// What a spreadsheet shows, and saves, for a number that is wider than its column.
bool isHashes(std::string_view cell) {
    return cell.size() > 2 && cell.find_first_not_of('#') == notFound;
}

/// The last rows tell, since a title or a comment may hold any punctuation. The very last may be cut short.
char separatorOf(std::string_view text) {
    for (int looked = 0; looked < 2 && !text.empty();) {
        const std::size_t lineEnd = text.rfind('\n');
        const std::string_view row = trim(text.substr(lineEnd + 1));
        text = text.substr(0, lineEnd == notFound ? 0 : lineEnd);
        if (row.empty() || row[0] == '#')
            continue;
        if (looked++ > 0 && !contains(std::string_view("0123456789+-."), row[0]))
            break;
        for (const char separator : {';', '\t'})
            if (contains(row, separator))
                return separator;
        if (isNumbersBetweenSpaces(row))
            return ' ';
    }
    return ',';
}

} // namespace

bool isMissingValue(std::string_view cell) {
    const std::string text = toLower(cell);
    return text.starts_with("err:") || isSpreadsheetError(cell) || isHashes(cell) ||
           isOneOf(text, {"n/a",     "na",    "n.a.",   "<na>",    "null",    "none",    "nil",
                          "missing", "?",     "-",      "#n/a",    "#div/0!", "#value!", "#ref!",
                          "#name?",  "#num!", "#null!", "#spill!", "#calc!",  "#error!"});
}

CsvRows::CsvRows(std::string_view text, std::string file) : rest_(text), file_(std::move(file)) {
    const std::string_view first = text.substr(0, text.find('\n'));
    const std::string_view hint = first.substr(first.starts_with('"') ? 1 : 0);
    stated_ = hint.size() > 4 && toLower(hint.substr(0, 4)) == "sep=";
    if (!stated_) {
        separator_ = separatorOf(text);
        return;
    }
    separator_ = hint[4];
    if (!contains(std::string_view(",;\t |:"), separator_))
        failInput({file_, 1}, "sep= must be followed by a comma, semicolon, tab, space, bar or colon");
    rest_.remove_prefix(first.size());
}

std::string CsvRows::readQuoted() {
    std::string cell;
    // A doubled quote stands for one.
    for (bool first = true; rest_.starts_with('"'); first = false) {
        const std::size_t close = rest_.find('"', 1);
        if (close == notFound)
            failInput({file_, line_}, "a quote opens here and never closes; is the file cut short?");
        cell.append(first ? "" : "\"").append(rest_.substr(1, close - 1));
        rest_.remove_prefix(close + 1);
    }
    line_ += static_cast<int>(std::ranges::count(cell, '\n'));
    return cell;
}

void CsvRows::readRow(Names& cells) {
    cells.clear();
    // Python's csv module and pandas write this for a missing value, so that it cannot pass for an empty row.
    const bool loneEmptyCell = rest_ == "\"\"" || rest_.starts_with("\"\"\n");
    for (bool more = true; more;) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        std::string cell = readQuoted();
        const auto end = std::ranges::find_if(rest_, [&](char c) { return c == separator_ || c == '\n'; });
        cell.append(rest_.begin(), end);
        cells.emplace_back(trim(cell));
        rest_.remove_prefix(end - rest_.begin());
        // At the top, or beside a comment, a row of hashes is a ruler.
        const bool comment =
            cells.size() == 1 && cells[0].starts_with('#') &&
            (!isMissingValue(cells[0]) || (isHashes(cells[0]) && (inComments_ || rest_.starts_with("\n# "))));
        if (cells.size() == 1 && !cells[0].empty())
            inComments_ = comment;
        if (comment) {
            comment_ = cells[0].substr(1) + std::string(rest_.substr(0, rest_.find('\n')));
            cells.clear();
            rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
        }
        abrupt_ = rest_.empty();
        more = rest_.starts_with(separator_);
        rest_.remove_prefix(abrupt_ ? 0 : 1);
    }
    ++line_;
    while (!loneEmptyCell && !cells.empty() && cells.back().empty())
        cells.pop_back();
}

bool CsvRows::next(CsvRow& row) {
    row.skipped = 0;
    while (!rest_.empty()) {
        row.line = line_;
        readRow(row.cells);
        if (!row.cells.empty()) {
            row.comment = std::exchange(comment_, "");
            return true;
        }
        if (row.skipped == 0)
            row.skipped = row.line;
    }
    return false;
}

} // namespace gpulab::codecs
