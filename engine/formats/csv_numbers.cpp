#include "formats/csv_numbers.h"

#include "formats/csv_rows.h"

#include <charconv>
#include <cmath>

namespace gpulab::codecs {
namespace {

/// The cell in plain spelling, if it is a number when `decimalMark` is one.
std::optional<std::string> readWith(char decimalMark, std::string_view cell) {
    // Longer than any number that a program prints, and `replaceAll` is slow on long text.
    constexpr std::size_t longestNumber = 1000;
    if (cell.size() > longestNumber)
        return std::nullopt;
    std::string text(cell);
    // A spreadsheet's switches.
    if (text == "TRUE" || text == "FALSE")
        return text == "TRUE" ? "1" : "0";
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
        text = replaceAll(text, "\u2212", "-");
        for (const char* gap : {"\u00A0", "\u202F", "\u2009", "\u2019"})
            text = replaceAll(text, gap, "'");
    }
    const std::size_t mark = std::min(text.find(decimalMark), text.size());
    std::string whole = text.substr(0, mark);
    for (const char group : {decimalMark == '.' ? ',' : '.', '\''}) {
        if (!contains(whole, group))
            continue;
        if (!isGrouped(whole, group))
            return std::nullopt;
        std::erase(whole, group);
    }
    text = mark < text.size() ? whole + "." + text.substr(mark + 1) : whole;
    return parseNumber(text) ? std::optional(text) : std::nullopt;
}

/// Long cells would bury the message.
std::string quotedCell(std::string_view cell) {
    constexpr std::size_t shown = 40;
    std::size_t end = std::min(cell.size(), shown);
    while (end > 0 && end < cell.size() && (cell[end] & 0xC0) == 0x80)
        --end;
    return fmt::format("'{}{}'", cell.substr(0, end), end < cell.size() ? "..." : "");
}

/// Whether `stored` is the cell's number, to as many digits as the cell has before its last zeros.
bool agreesInDigits(std::string_view text, double given, Exact stored) {
    std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
    mantissa = mantissa.substr(0, mantissa.find_last_of("123456789") + 1);
    const std::size_t first = std::min(mantissa.find_first_of("123456789"), mantissa.size());
    const auto digits = std::ranges::count_if(mantissa.substr(first), isDigit);
    return parseNumber(fmt::format("{:.{}g}", static_cast<double>(stored), std::clamp<int>(digits, 1, 17))) ==
           given;
}

/// A double holds only 53 bits of a 64-bit integer.
template <class Whole>
std::optional<Exact> readWhole(std::string_view text) {
    Whole whole = 0;
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data() + text.starts_with('+'), end, whole);
    if (result.ptr != end)
        return std::nullopt;
    return result.ec == std::errc() ? static_cast<Exact>(whole) : NAN;
}

} // namespace

void storeCell(Scalar scalar, const std::string& text, const Location& where, char* at, Losses& losses) {
    const double given = parseNumber(text).value_or(0);
    const std::optional<Exact> whole = scalar == Scalar::U64   ? readWhole<std::uint64_t>(text)
                                       : scalar == Scalar::I64 ? readWhole<std::int64_t>(text)
                                                               : std::nullopt;
    if (whole ? std::isnan(*whole) : !fits(scalar, given))
        failInput(where, cannotHold(scalar, text));
    const Exact stored = losses.store(scalar, whole.value_or(given), at);
    // A normalised number is written as the float that a kernel sees.
    const bool same =
        isUnorm(scalar) ? static_cast<float>(stored) == static_cast<float>(given) : stored == given;
    if (!whole && !same && !agreesInDigits(text, given, stored))
        losses.note(scalar, given, stored, where);
}

bool isGrouped(std::string_view whole, char mark) {
    if (whole.starts_with('-') || whole.starts_with('+'))
        whole.remove_prefix(1);
    for (std::size_t i = 0; i < whole.size(); ++i)
        if ((whole.size() - i) % 4 == 0 ? whole[i] != mark : !isDigit(whole[i]))
            return false;
    return whole.size() % 4 != 0 && whole[0] != '0';
}

bool isSpeltNumber(std::string_view cell) {
    return readWith('.', cell) || readWith(',', cell);
}

void failNotANumber(std::string_view cell, const Location& where) {
    if (cell.empty())
        failInput(where, "a cell is empty, which is a missing value: put a number there, or delete the row");
    if (const Names words = split(cell, ' '); words.size() > 1 && std::ranges::all_of(words, isSpeltNumber))
        failInput(where, quotedCell(cell) +
                             " could be one number or several: leave out thousands separators, or put "
                             "sep= and a space on the first line if spaces separate numbers");
    failInput(where, quotedCell(cell) + (isMissingValue(cell)
                                             ? " is a missing value: put a number there, or delete the row"
                                             : " is not a number"));
}

void NumberSpelling::learnFrom(std::string_view cell) {
    if (!contains(cell, ',') && (decimalPoints_ || !contains(cell, '.')))
        return;
    const bool withPoint = readWith('.', cell).has_value();
    const bool withComma = readWith(',', cell).has_value();
    decimalPoints_ |= withPoint && !withComma;
    decimalCommas_ |= withComma && !withPoint;
}

std::string NumberSpelling::plain(std::string_view cell, bool wholeWanted, const Location& where,
                                  Diagnostics& doubts) const {
    const bool pointsAreDecimal = !decimalCommas_ && (decimalPoints_ || separator_ != ';');
    if ((pointsAreDecimal || !contains(cell, '.')) && parseNumber(cell))
        return std::string(cell);

    const std::optional<std::string> withPoint = readWith('.', cell);
    const std::optional<std::string> withComma = readWith(',', cell);
    if (!withPoint && !withComma)
        failNotANumber(cell, where);
    if (!withPoint || !withComma || withPoint == withComma)
        return withPoint ? *withPoint : *withComma;
    if (decimalPoints_ != decimalCommas_)
        return decimalPoints_ ? *withPoint : *withComma;
    // Spreadsheets turn to semicolons where the comma is the decimal mark.
    if (separator_ == ';' && !decimalPoints_ && !wholeWanted && contains(cell, ','))
        return *withComma;
    const auto& [whole, fraction] =
        contains(cell, ',') ? std::pair(*withPoint, *withComma) : std::pair(*withComma, *withPoint);
    const std::string doubt = fmt::format(
        "'{0}' could be {1} or, with a decimal mark, {2}; write {1} or {0}0", cell, whole, fraction);
    if (wholeWanted || separator_ == ',')
        failInput(where, doubt);
    if (doubts.empty())
        doubts.push_back({Severity::Warning, where, fmt::format("{}. It is read as {}", doubt, fraction)});
    return fraction;
}

} // namespace gpulab::codecs
