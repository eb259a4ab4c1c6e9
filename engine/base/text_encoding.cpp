#include "base/text_encoding.h"

#include "base/diagnostic.h"
#include "base/text.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <map>

namespace gpulab {
namespace {

using namespace std::string_view_literals;

struct ByteOrderMark {
    std::string_view name;
    std::string_view bytes;
};

// UTF-32LE's mark begins with UTF-16LE's, so it comes first.
constexpr std::array<ByteOrderMark, 5> byteOrderMarks{{{"UTF-8", "\xEF\xBB\xBF"},
                                                       {"UTF-32LE", "\xFF\xFE\0\0"sv},
                                                       {"UTF-32BE", "\0\0\xFE\xFF"sv},
                                                       {"UTF-16LE", "\xFF\xFE"},
                                                       {"UTF-16BE", "\xFE\xFF"}}};

struct Recoded {
    std::string bytes; ///< Up to the first character that could not be converted.
    bool whole = false;
};

Recoded recode(std::string_view input, const std::string& from, const std::string& to) {
    iconv_t converter = iconv_open(to.c_str(), from.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        return {};
    Recoded result;
    char* next = const_cast<char*>(input.data());
    std::size_t left = input.size();
    for (bool full = true; full;) {
        std::array<char, 16384> piece;
        char* end = piece.data();
        std::size_t room = piece.size();
        const std::size_t inexact = iconv(converter, &next, &left, &end, &room);
        full = inexact == static_cast<std::size_t>(-1) && errno == E2BIG;
        result.whole = inexact == 0;
        result.bytes.append(piece.data(), end);
    }
    iconv_close(converter);
    return result;
}

bool isValidUtf8(std::string_view bytes) {
    return std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; }) ||
           recode(bytes, "UTF-8", "UTF-16LE").whole;
}

/// Calls `visit` with each line and its end, which the last line may lack.
template <class Visit>
void forEachLine(std::string_view text, const Visit& visit) {
    while (!text.empty()) {
        const std::size_t length = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view end = text.substr(length, text.substr(length).starts_with("\r\n") ? 2 : 1);
        visit(text.substr(0, length), end);
        text.remove_prefix(length + end.size());
    }
}

void unifyLineEnds(TextFile& file) {
    if (file.text.find('\r') == std::string::npos)
        return;
    std::string unified;
    unified.reserve(file.text.size());
    std::map<std::string_view, std::size_t> counts;
    forEachLine(file.text, [&](std::string_view line, std::string_view end) {
        unified += line;
        if (!end.empty()) {
            unified += '\n';
            ++counts[end];
        }
    });
    file.style.lineEnd = std::ranges::max_element(counts, {}, [](auto& each) { return each.second; })->first;
    if (counts.size() > 1)
        file.style.mixedLines = std::move(file.text);
    file.text = std::move(unified);
}

std::string withLineEnds(const std::string& text, const TextStyle& style) {
    std::multimap<std::string_view, std::string_view> earlier;
    forEachLine(style.mixedLines, [&](std::string_view line, std::string_view end) {
        if (!end.empty())
            earlier.emplace(line, end);
    });
    std::string ended;
    forEachLine(text, [&](std::string_view line, std::string_view end) {
        ended += line;
        if (end.empty())
            return;
        end = style.lineEnd;
        if (const auto same = earlier.lower_bound(line); same != earlier.end() && same->first == line)
            end = earlier.extract(same).mapped();
        // An empty line's \n would join the \r before it, and the line would be gone.
        ended += end == "\n" && ended.ends_with('\r') ? "\r" : end;
    });
    return ended;
}

} // namespace

TextFile decodeText(std::string bytes, const std::string& file) {
    TextStyle style;
    const auto mark =
        std::ranges::find_if(byteOrderMarks, [&](const auto& each) { return bytes.starts_with(each.bytes); });
    if (mark != byteOrderMarks.end()) {
        style = {std::string(mark->name), true};
        bytes.erase(0, mark->bytes.size());
    }
    // Windows-1252 leaves five bytes unassigned. Latin-1 has them all, so any file survives a save.
    if (style.encoding == "UTF-8" && !isValidUtf8(bytes))
        style.encoding = recode(bytes, "Windows-1252", "UTF-8").whole ? "Windows-1252" : "ISO-8859-1";
    if (style.encoding != "UTF-8") {
        Recoded text = recode(bytes, style.encoding, "UTF-8");
        if (!text.whole)
            failInput({file, 1 + static_cast<int>(std::ranges::count(text.bytes, '\n'))},
                      fmt::format("this {} text is damaged or cut short", style.encoding));
        bytes = std::move(text.bytes);
    }
    if (bytes.find('\0') != std::string::npos)
        failInput({file}, "this is not UTF-8 text: it holds zero bytes. Save it as UTF-8, or as UTF-16 with "
                          "a byte order mark");
    TextFile decoded{std::move(bytes), std::move(style)};
    unifyLineEnds(decoded);
    return decoded;
}

bool canEncode(const std::string& text, const TextStyle& style) {
    if (style.encoding == "UTF-8")
        return true;
    const Recoded stored = recode(text, "UTF-8", style.encoding);
    // Single bytes that happen to form UTF-8 would read back as other characters.
    return stored.whole &&
           (findNamed(byteOrderMarks, style.encoding) || stored.bytes == text || !isValidUtf8(stored.bytes));
}

std::string encodeText(const std::string& text, const TextStyle& style) {
    const std::string encoding = canEncode(text, style) ? style.encoding : "UTF-8";
    const ByteOrderMark* mark = findNamed(byteOrderMarks, encoding);
    const std::string ended = withLineEnds(text, style);
    return std::string(style.byteOrderMark ? (mark ? *mark : byteOrderMarks[0]).bytes : "") +
           (encoding == "UTF-8" ? ended : recode(ended, "UTF-8", encoding).bytes);
}

} // namespace gpulab
