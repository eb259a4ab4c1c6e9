#include "markdown/text_flow.h"

#include "base/text.h"
#include "editor/utf8.h"

#include <cfloat>
#include <cmath>

namespace gpulab::markdown {
namespace {

/// The part of a word that has one style.
struct Fragment {
    const Span* span;
    std::string_view text;
};

class Flow {
public:
    Flow(const TextStyle& style, const Theme& theme, float width)
        : style_(style), theme_(theme), width_(width), lineHeight_(lineHeight(theme, style.font)) {}

    void addText(const Span& span) {
        std::string_view rest = span.text;
        while (!rest.empty()) {
            const std::size_t length = std::min(rest.find_first_of(" \t\n"), rest.size());
            if (length > 0) {
                word_.push_back({&span, rest.substr(0, length)});
            } else {
                placeWord();
                space_ = &span;
                if (rest[0] == '\n')
                    endLine();
            }
            rest.remove_prefix(std::max<std::size_t>(length, 1));
        }
    }

    /// An image has a line to itself, and shrinks to fit it. Its alternative text is its caption.
    void addImage(const Span& span, ImVec2 size) {
        finishLine();
        const float scale = std::min(width_ / size.x, theme_.scale());
        size = {std::floor(size.x * scale), std::floor(size.y * scale)};
        const ImVec2 corner{std::floor((width_ - size.x) / 2), result_.size.y};
        result_.pieces.push_back({.kind = Piece::Kind::Image,
                                  .min = corner,
                                  .max = {corner.x + size.x, corner.y + size.y},
                                  .link = span.link,
                                  .image = span.image});
        result_.size = {std::max(result_.size.x, size.x), corner.y + size.y + theme_.px(3)};
        FlowedText caption = flowText({{.text = span.text}},
                                      {&Theme::small, &Palette::dimText, Align::Centre}, theme_, width_, {});
        for (Piece& piece : caption.pieces) {
            piece.min.y += result_.size.y;
            piece.max.y += result_.size.y;
            result_.pieces.push_back(std::move(piece));
        }
        result_.size.y += caption.size.y;
    }

    FlowedText finish() {
        finishLine();
        return std::move(result_);
    }

private:
    struct Run {
        const Span* span;
        std::string text;
        float left, right;
    };

    FontRole fontOf(const Span& span) const {
        if (span.code)
            return &Theme::mono;
        if (style_.font != &Theme::body)
            return style_.font;
        return span.bold ? &Theme::bold : span.italic || span.image >= 0 ? &Theme::italic : &Theme::body;
    }

    float widthOf(const Span& span, std::string_view text) const {
        return exactWidth(theme_.*fontOf(span), text);
    }
    float paddingOf(const Span& span) const { return span.code ? theme_.px(2) : 0; }

    void put(const Span& span, std::string_view text) {
        if (line_.empty() || line_.back().span != &span) {
            // ImGui starts text on whole pixels.
            const float left = std::round(x_) + paddingOf(span);
            line_.push_back({&span, "", left, left});
        }
        line_.back().text += text;
        line_.back().right += widthOf(span, text);
        x_ = line_.back().right + paddingOf(span);
    }

    void placeWord() {
        if (word_.empty())
            return;
        float width = 0;
        for (const auto& [span, text] : word_)
            width += std::ceil(widthOf(*span, text)) + 2 * paddingOf(*span);
        result_.widestWord = std::max(result_.widestWord, width);
        if (!line_.empty() && space_) {
            if (std::ceil(x_ + widthOf(*space_, " ")) + width > width_)
                endLine();
            else
                put(*space_, " ");
        }
        for (const auto& [span, text] : word_) {
            if (width <= width_)
                put(*span, text);
            else
                putCut(*span, text);
        }
        word_.clear();
        space_ = nullptr;
    }

    void putCut(const Span& span, std::string_view text) {
        while (!text.empty()) {
            const std::string_view character = text.substr(0, characterAt(text, 0).length);
            if (!line_.empty() && std::ceil(x_) + widthOf(span, character) + 2 * paddingOf(span) > width_)
                endLine();
            put(span, character);
            text.remove_prefix(character.size());
        }
    }

    void finishLine() {
        placeWord();
        if (!line_.empty())
            endLine();
    }

    void endLine() {
        ImFont* base = theme_.*style_.font;
        const float baseline =
            result_.size.y + std::floor((lineHeight_ - fontSize(base)) / 2) + std::round(fontAscent(base));
        const float share = style_.align == Align::Right ? 1 : style_.align == Align::Centre ? 0.5F : 0;
        for (Run& run : line_)
            emit(run, std::floor(std::max(0.0F, width_ - x_) * share), baseline);
        result_.size = {std::max(result_.size.x, std::ceil(x_)), result_.size.y + lineHeight_};
        line_.clear();
        x_ = 0;
    }

    void emit(Run& run, float shift, float baseline) {
        const Span& span = *run.span;
        ImFont* font = theme_.*fontOf(span);
        const ImVec2 min{run.left + shift, baseline - std::round(fontAscent(font))};
        const ImVec2 max{run.right + shift, min.y + fontSize(font)};
        const ColourRole colour = span.link >= 0    ? &Palette::accent
                                  : span.image >= 0 ? &Palette::dimText
                                                    : style_.colour;
        if (span.code)
            result_.pieces.push_back({Piece::Kind::Box,
                                      {min.x - paddingOf(span), min.y},
                                      {max.x + paddingOf(span), max.y + theme_.px(1)},
                                      &Palette::raised});
        result_.pieces.push_back(
            {Piece::Kind::Text, min, max, colour, fontOf(span), std::move(run.text), span.link});
        if (span.struck) {
            const float y = baseline - theme_.px(4);
            result_.pieces.push_back({Piece::Kind::Line, {min.x, y}, {max.x, y + theme_.px(1)}, colour});
        }
    }

    TextStyle style_;
    const Theme& theme_;
    float width_, lineHeight_;
    float x_ = 0;
    std::vector<Fragment> word_;
    const Span* space_ = nullptr;
    std::vector<Run> line_;
    FlowedText result_;
};

std::string withoutTabs(std::string_view line) {
    std::string spaced;
    for (const char c : line)
        spaced.append(c == '\t' ? cellWidth('\t', cellCount(spaced)) : 1, c == '\t' ? ' ' : c);
    return spaced;
}

/// Where a row that starts at `start` ends: after a space if there is one, else after a symbol, else
/// anywhere.
std::size_t endOfRow(ImFont* font, std::string_view line, std::size_t start, float width) {
    std::size_t afterSpace = 0;
    std::size_t afterSymbol = 0;
    bool seenText = false;
    for (std::size_t at = start; at < line.size();) {
        const std::size_t length = characterAt(line, at).length;
        width -= exactWidth(font, line.substr(at, length));
        if (width < 0 && at > start && line[at] != ' ') {
            const std::size_t halfWay = start + (at - start) / 2;
            const std::size_t end = afterSpace > halfWay ? afterSpace : std::max(afterSpace, afterSymbol);
            return end > 0 ? end : at;
        }
        if (line[at] == ' ' && seenText)
            afterSpace = at + 1;
        if (line[at] == '(' || line[at] == '[' || line[at] == ',')
            afterSymbol = at + 1;
        seenText = seenText || line[at] != ' ';
        at += length;
    }
    return line.size();
}

} // namespace

float exactWidth(ImFont* font, std::string_view text) {
    return text.empty()
               ? 0
               : font->CalcTextSizeA(fontSize(font), FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

float lineHeight(const Theme& theme, FontRole font) {
    return fontSize(theme.*font) + theme.px(4);
}

FlowedText flowText(const std::vector<Span>& spans, const TextStyle& style, const Theme& theme, float width,
                    const std::vector<ImVec2>& imageSizes) {
    Flow flow(style, theme, width);
    for (const Span& span : spans) {
        if (span.image >= 0 && imageSizes[span.image].x > 0)
            flow.addImage(span, imageSizes[span.image]);
        else
            flow.addText(span);
    }
    return flow.finish();
}

FlowedText flowCode(std::string_view code, TextLanguage language, const Theme& theme, float width) {
    if (code.ends_with('\n'))
        code.remove_suffix(1);
    Names lines = split(code, '\n');
    for (std::string& line : lines)
        line = withoutTabs(line);
    const FontRole role = width >= theme.px(460) ? &Theme::mono : &Theme::smallMono;
    ImFont* font = theme.*role;

    FlowedText result;
    bool inBlock = false;
    for (const std::string_view line : lines) {
        const LineSyntax syntax = highlightLine(language, line, inBlock);
        const float indent = exactWidth(font, line.substr(0, line.find_first_not_of(' ')));
        std::size_t at = 0;
        do {
            float x = at == 0 ? 0 : std::min(indent + exactWidth(font, "  "), std::floor(width / 3));
            const std::size_t rowEnd = endOfRow(font, line, at, width - x);
            const float y = result.size.y + theme.px(2);
            while (at < rowEnd) {
                std::size_t end = at;
                while (end < rowEnd && syntax[end] == syntax[at])
                    ++end;
                std::string text(line.substr(at, end - at));
                if (end == rowEnd)
                    text.erase(text.find_last_not_of(' ') + 1);
                const float right = x + exactWidth(font, text);
                result.pieces.push_back({Piece::Kind::Text,
                                         {x, y},
                                         {right, y + fontSize(font)},
                                         colourOf(syntax[at]),
                                         role,
                                         text});
                x = right;
                at = end;
            }
            result.size = {std::max(result.size.x, x), result.size.y + lineHeight(theme, role)};
        } while (at < line.size());
    }
    return result;
}

} // namespace gpulab::markdown
