#include "editor/utf8.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>

namespace gpulab {
namespace {

bool isWide(char32_t code) {
    return (code >= 0x1100 && code <= 0x115F) || (code >= 0x2E80 && code <= 0xA4CF) ||
           (code >= 0xAC00 && code <= 0xD7A3) || (code >= 0xF900 && code <= 0xFAFF) ||
           (code >= 0xFF00 && code <= 0xFF60);
}

} // namespace

Character characterAt(std::string_view text, std::size_t offset) {
    const auto available =
        static_cast<std::int32_t>(std::min<std::size_t>(text.size() - offset, U8_MAX_LENGTH));
    std::int32_t length = 0;
    UChar32 code = 0;
    U8_NEXT(text.data() + offset, length, available, code);
    return code < 0 ? Character{replacementCharacter, 1}
                    : Character{static_cast<char32_t>(code), static_cast<std::size_t>(length)};
}

std::size_t characterStart(std::string_view text, std::size_t offset) {
    if (offset >= text.size())
        return text.size();
    for (std::size_t back = 0; back < 4 && back <= offset; ++back)
        if (!U8_IS_TRAIL(text[offset - back]))
            return characterAt(text, offset - back).length > back ? offset - back : offset;
    return offset;
}

std::string toUtf8(char32_t code) {
    std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
    std::size_t length = 0;
    U8_APPEND_UNSAFE(bytes, length, code > 0x10FFFF || U_IS_SURROGATE(code) ? replacementCharacter : code);
    return {bytes.begin(), bytes.begin() + length};
}

int cellWidth(char32_t code, int cell) {
    if (code < 0x80)
        return code == '\t' ? tabWidth - cell % tabWidth : 1;
    return isWide(code) ? 2 : 1;
}

int cellCount(std::string_view line) {
    int cell = 0;
    for (std::size_t at = 0; at < line.size();) {
        const Character character = characterAt(line, at);
        cell += cellWidth(character.code, cell);
        at += character.length;
    }
    return cell;
}

std::size_t offsetAtCell(std::string_view line, float cell) {
    std::size_t at = 0;
    for (int start = 0; at < line.size();) {
        const Character character = characterAt(line, at);
        const int width = cellWidth(character.code, start);
        if (cell <= static_cast<float>(start) + static_cast<float>(width) / 2)
            break;
        start += width;
        at += character.length;
    }
    return at;
}

} // namespace gpulab
