#pragma once

#include "editor/text_buffer.h"
#include "widgets/theme.h"

#include <optional>

namespace gpulab {

enum class TextLanguage { Plain, Glsl, Hlsl, OpenCl, Cuda, Json, Markdown };

inline bool isKernelLanguage(TextLanguage language) {
    return language >= TextLanguage::Glsl && language <= TextLanguage::Cuda;
}

/// OpenCL C, CUDA and HLSL all have `.h` files; the words in `text` tell them apart.
TextLanguage languageOfFile(std::string_view path, std::string_view text = {});
/// From a file extension without its dot, or the name after a Markdown code fence.
TextLanguage languageNamed(std::string_view name);

enum class Syntax : unsigned char { Plain, Keyword, Type, BuiltIn, Number, String, Comment, Directive };
/// One entry per byte.
using LineSyntax = std::vector<Syntax>;

using ColourRole = ImU32 Palette::*;
ColourRole colourOf(Syntax syntax);
/// `inBlock` carries an open block comment or code fence from one line to the next.
LineSyntax highlightLine(TextLanguage language, std::string_view line, bool& inBlock);

/// Highlights any line of one buffer without going through the tokens of all the lines above it.
class Highlighter {
public:
    explicit Highlighter(TextLanguage language) : language_(language) {}

    TextLanguage language() const { return language_; }
    LineSyntax line(const TextBuffer& buffer, int line);
    /// The partner that `bracket` would have at `offset`. Brackets in comments and strings do not count.
    std::optional<std::size_t> partnerOf(const TextBuffer& buffer, std::size_t offset, char bracket);
    /// The bracket beside the cursor as the anchor, and its partner.
    std::optional<TextSelection> bracketsAtCursor(const TextBuffer& buffer);

private:
    TextLanguage language_;
    std::uint64_t revision_ = 0;
    std::vector<bool> startsInBlock_{false};
};

} // namespace gpulab
