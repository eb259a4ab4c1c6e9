#include "base/text.h"

#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace gpulab {
namespace {

/// Two swapped letters count as one edit.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        const std::vector<std::size_t> twoAbove = std::exchange(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return row.back();
}

std::string threeDigits(double value) {
    if (value >= 999.5)
        return formatCount(std::llround(value));
    return fmt::format("{:.{}f}", value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3);
}

} // namespace

std::string_view trim(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string toLower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z')
            c += 'a' - 'A';
    return lower;
}

Names split(std::string_view text, char separator) {
    Names pieces;
    for (std::size_t end; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
        pieces.emplace_back(text.substr(0, end));
    pieces.emplace_back(text);
    return pieces;
}

std::string join(const Names& pieces, std::string_view separator) {
    std::string joined;
    for (std::size_t i = 0; i < pieces.size(); ++i)
        joined.append(i ? separator : "").append(pieces[i]);
    return joined;
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isIdentifierChar(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && !isDigit(text[0]) && std::all_of(text.begin(), text.end(), isIdentifierChar);
}

std::string plainName(std::string_view path) {
    std::string name = replaceAll(std::string(path), "]", "");
    std::ranges::replace_if(
        name, [](char c) { return !isIdentifierChar(c); }, '_');
    return name;
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return contains(words, word);
}

std::optional<double> parseNumber(std::string_view text) {
    text = trim(text);
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+'))
        text.remove_prefix(1);
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    if (hex)
        text.remove_prefix(2);
    double value = 0;
    const char* end = text.data() + text.size();
    const auto result =
        std::from_chars(text.data(), end, value, hex ? std::chars_format::hex : std::chars_format::general);
    if (result.ec != std::errc{} || result.ptr != end || text.starts_with('-'))
        return std::nullopt;
    return negative ? -value : value;
}

std::string didYouMean(std::string_view name, const Names& known) {
    const std::string* nearest = nullptr;
    std::size_t best = std::max<std::size_t>(2, name.size() / 3) + 1;
    for (const std::string& candidate : known) {
        const std::size_t distance = editDistance(toLower(name), toLower(candidate));
        if (distance < best && distance < std::max(name.size(), candidate.size())) {
            best = distance;
            nearest = &candidate;
        }
    }
    return nearest ? fmt::format("; did you mean '{}'?", *nearest) : "";
}

std::string suggestion(std::string_view name, const Names& known) {
    const std::string nearest = didYouMean(name, known);
    return !nearest.empty() || known.empty() ? nearest : fmt::format("; choose from: {}", join(known, ", "));
}

std::string formatCount(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t at = digits.size(); at > 3; at -= 3)
        digits.insert(at - 3, ",");
    return digits;
}

std::string formatBytes(double bytes) {
    if (bytes < 1024)
        return fmt::format("{} B", bytes);
    for (const char* unit : {"KiB", "MiB", "GiB"})
        if ((bytes /= 1024) < 1024)
            return fmt::format("{} {}", threeDigits(bytes), unit);
    return fmt::format("{:.3g} TiB", bytes / 1024);
}

std::string formatMilliseconds(double ms) {
    return ms >= 1000 ? threeDigits(ms / 1000) + " s" : threeDigits(ms) + " ms";
}

std::string formatRate(double bytesPerSecond) {
    return threeDigits(bytesPerSecond / 1e9) + " GB/s";
}

std::string jsonString(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            quoted += '\\';
        if (static_cast<unsigned char>(c) < 0x20)
            quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
        else
            quoted += c;
    }
    return quoted + '"';
}

std::uint64_t stableHash(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325; // FNV-1a
    for (const char c : text)
        hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return hash;
}

} // namespace gpulab
