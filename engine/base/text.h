#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpulab {

using Names = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::string toLower(std::string_view text);
/// Always gives at least one piece.
Names split(std::string_view text, char separator);
std::string join(const Names& pieces, std::string_view separator);
std::string replaceAll(std::string text, std::string_view from, std::string_view to);

bool isDigit(char c);
bool isIdentifierChar(char c);
bool isIdentifier(std::string_view text);
/// A path as an identifier: `lights_2_map` for `lights[2].map`.
std::string plainName(std::string_view path);
bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words);

/// Reads the whole text as a decimal or 0x number, whatever the locale.
std::optional<double> parseNumber(std::string_view text);

/// The ending of an "unknown name" message: the nearest known name, or else all of them.
std::string suggestion(std::string_view name, const Names& known);
/// The same, but empty rather than a list.
std::string didYouMean(std::string_view name, const Names& known);

std::string formatCount(std::uint64_t count);  ///< 1,048,576
std::string formatBytes(double bytes);         ///< 4.00 MiB
std::string formatMilliseconds(double ms);     ///< 0.254 ms
std::string formatRate(double bytesPerSecond); ///< 2,890 GB/s

/// A quoted JSON string.
std::string jsonString(std::string_view text);
/// A hash that is the same in every release, so it may be stored.
std::uint64_t stableHash(std::string_view text);

template <class List, class Value>
bool contains(const List& list, const Value& value) {
    return std::find(list.begin(), list.end(), value) != list.end();
}

/// The entry whose `name` member matches, or null.
template <class List>
auto findNamed(List& list, std::string_view name) -> decltype(&*list.begin()) {
    for (auto& entry : list)
        if (entry.name == name)
            return &entry;
    return nullptr;
}

template <class List>
Names namesOf(const List& list) {
    Names names;
    for (const auto& entry : list)
        names.emplace_back(entry.name);
    return names;
}

} // namespace gpulab
