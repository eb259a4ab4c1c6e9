#pragma once

#include <string>
#include <string_view>

/// Between a file's bytes and the text that gpulab works on: UTF-8, `\n` line ends, no byte order mark.
namespace gpulab {

/// How a text file was stored, so that saving can store it the same way.
struct TextStyle {
    std::string encoding = "UTF-8"; ///< As ICU names it.
    bool byteOrderMark = false;
    std::string lineEnd = "\n"; ///< The most frequent one.
    std::string mixedLines;     ///< If line ends differ, the text with them, so that each line keeps its own.
    bool operator==(const TextStyle&) const = default;
};

struct TextFile {
    std::string text;
    TextStyle style;
};

/// A byte order mark names the encoding. Without one it is UTF-8 if that is valid, and else Windows-1252.
/// `file` only serves to name the file in errors.
TextFile decodeText(std::string_view bytes, const std::string& file);

/// Whether the style's encoding has every character of the text.
bool canEncode(const std::string& text, const TextStyle& style);
/// Gives UTF-8 where `canEncode` is false, so that no character is lost.
std::string encodeText(const std::string& text, const TextStyle& style);

} // namespace gpulab
