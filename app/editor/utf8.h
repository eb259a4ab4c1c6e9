#pragma once

#include <string>
#include <string_view>

namespace gpulab {

constexpr char32_t replacementCharacter = 0xFFFD;
constexpr int tabWidth = 4;

struct Character {
    char32_t code;
    std::size_t length;
};

/// A byte that starts no valid sequence is a replacement character of length 1.
Character characterAt(std::string_view text, std::size_t offset);
/// The first byte of the character that holds this one.
std::size_t characterStart(std::string_view text, std::size_t offset);
std::string toUtf8(char32_t code);

/// How many cells of a fixed-width grid a character takes when it starts at `cell`.
int cellWidth(char32_t code, int cell);
int cellCount(std::string_view line);
/// The character boundary nearest to a cell position.
std::size_t offsetAtCell(std::string_view line, float cell);

} // namespace gpulab
