#include "base/text_encoding.h"

#include "base/diagnostic.h"
#include "base/text.h"

#include <unicode/ucnv.h>

#include <array>
#include <map>

namespace gpulab {
namespace {

constexpr std::string_view byteOrderMark = "\uFEFF";

struct Recoded {
    std::string bytes;
    int badLine = 0; ///< Where the conversion stopped, if it did.
};

Recoded recode(std::string_view input, const std::string& from, const std::string& to) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer source(ucnv_open(from.c_str(), &status));
    const icu::LocalUConverterPointer target(ucnv_open(to.c_str(), &status));
    ucnv_setToUCallBack(source.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    ucnv_setFromUCallBack(target.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);

    // In pieces, since ICU counts in 32 bits.
    constexpr std::size_t piece = 4096;
    std::array<UChar, piece> pivot;
    std::array<char, 8 * piece> converted;
    UChar* pivotRead = pivot.data();
    UChar* pivotWritten = pivot.data();
    Recoded result;
    while (!input.empty() && U_SUCCESS(status)) {
        const char* next = input.data();
        char* end = converted.data();
        ucnv_convertEx(target.getAlias(), source.getAlias(), &end, end + converted.size(), &next,
                       next + std::min(piece, input.size()), pivot.data(), &pivotRead, &pivotWritten,
                       pivot.data() + piece, false, static_cast<UBool>(input.size() <= piece), &status);
        result.bytes.append(converted.data(), end);
        input.remove_prefix(next - input.data());
    }
    if (U_FAILURE(status))
        result.badLine = static_cast<int>(1 + std::ranges::count(result.bytes, '\n') +
                                          std::count(pivotRead, pivotWritten, u'\n'));
    return result;
}

/// The manual's rule. A library's guess would misread a kernel that has a single `é` or `×`.
std::string encodingOf(std::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const auto start = static_cast<std::int32_t>(std::min<std::size_t>(bytes.size(), 4));
    const char* marked = ucnv_detectUnicodeSignature(bytes.data(), start, nullptr, &status);
    return marked ? marked : recode(bytes, "UTF-8", "UTF-8").badLine == 0 ? "UTF-8" : "Windows-1252";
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

TextFile decodeText(std::string_view bytes, const std::string& file) {
    const std::string encoding = encodingOf(bytes);
    auto [text, badLine] = recode(bytes, encoding, "UTF-8");
    if (badLine > 0)
        failInput({file, badLine}, fmt::format("this {} text is damaged or cut short", encoding));
    if (contains(text, '\0'))
        failInput({file}, "this is not UTF-8 text: it holds zero bytes. Save it as UTF-8, or as UTF-16 with "
                          "a byte order mark");
    const bool marked = text.starts_with(byteOrderMark);
    TextFile decoded{std::move(text.erase(0, marked ? byteOrderMark.size() : 0)), {encoding, marked}};
    unifyLineEnds(decoded);
    return decoded;
}

bool canEncode(const std::string& text, const TextStyle& style) {
    if (style.encoding == "UTF-8")
        return true;
    const std::string marked = std::string(style.byteOrderMark ? byteOrderMark : "") + text;
    const Recoded stored = recode(marked, "UTF-8", style.encoding);
    // Single bytes that happen to form UTF-8 would read back as other characters.
    return recode(stored.bytes, encodingOf(stored.bytes), "UTF-8").bytes == marked;
}

std::string encodeText(const std::string& text, const TextStyle& style) {
    const std::string whole =
        std::string(style.byteOrderMark ? byteOrderMark : "") + withLineEnds(text, style);
    return style.encoding == "UTF-8" || !canEncode(text, style)
               ? whole
               : recode(whole, "UTF-8", style.encoding).bytes;
}

} // namespace gpulab
