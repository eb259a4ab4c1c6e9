#include "editor/utf8.h"

namespace gpulab {
namespace {

bool isContinuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

bool isWide(char32_t code) {
    return (code >= 0x1100 && code <= 0x115F) || (code >= 0x2E80 && code <= 0xA4CF) ||
           (code >= 0xAC00 && code <= 0xD7A3) || (code >= 0xF900 && code <= 0xFAFF) ||
           (code >= 0xFF00 && code <= 0xFF60);
}

} // namespace

Character characterAt(std::string_view text, std::size_t offset) {
    const auto lead = static_cast<unsigned char>(text[offset]);
    if (lead < 0x80)
        return {lead, 1};
    constexpr Character invalid{replacementCharacter, 1};
    const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || offset + length > text.size())
        return invalid;
    char32_t code = lead & (0x7FU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if (!isContinuation(text[offset + i]))
            return invalid;
        code = code << 6 | (text[offset + i] & 0x3F);
    }
    constexpr char32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return invalid;
    return {code, length};
}

std::size_t characterStart(std::string_view text, std::size_t offset) {
    if (offset >= text.size())
        return text.size();
    for (std::size_t back = 0; back < 4 && back <= offset; ++back)
        if (!isContinuation(text[offset - back]))
            return characterAt(text, offset - back).length > back ? offset - back : offset;
    return offset;
}

std::string toUtf8(char32_t code) {
    if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        code = replacementCharacter;
    const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr char32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    std::string bytes(1, static_cast<char>(leads[tail] | code >> (6 * tail)));
    for (int i = tail - 1; i >= 0; --i)
        bytes += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
    return bytes;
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
