#include "export/html.h"

#include "editor/utf8.h"
#include "formats/codecs.h"

namespace gpulab::html {
namespace {

using markdown::Block;
using markdown::Span;

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t have = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < 3; ++i)
            group = group << 8 | (i < have ? static_cast<std::uint8_t>(bytes[at + i]) : 0);
        for (std::size_t i = 0; i < 4; ++i)
            text += i <= have ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

const char* classOf(Syntax syntax) {
    switch (syntax) {
    case Syntax::Keyword: return "k";
    case Syntax::Type: return "t";
    case Syntax::BuiltIn: return "b";
    case Syntax::Number: return "n";
    case Syntax::String: return "s";
    case Syntax::Comment: return "c";
    case Syntax::Directive: return "d";
    default: return nullptr;
    }
}

class MarkdownWriter {
public:
    MarkdownWriter(const markdown::Document& document, const Targets& targets, int topLevel)
        : document_(document), targets_(targets), topLevel_(topLevel) {
        for (const Block& block : document.root.children)
            if (block.kind == Block::Kind::Heading)
                highest_ = std::min(highest_, block.number);
    }

    std::string write(const Block& block) const {
        using Kind = Block::Kind;
        switch (block.kind) {
        case Kind::Paragraph: return paragraph(block);
        case Kind::Heading:
            return element(fmt::format("h{}", std::clamp(block.number - highest_ + topLevel_, topLevel_, 6)),
                           spans(block));
        case Kind::Code: return code(block);
        case Kind::Rule: return "<hr>";
        case Kind::Quote: return element("blockquote", children(block));
        case Kind::List:
            return element(block.numbered ? fmt::format(R"(ol start="{}")", block.number) : "ul",
                           children(block));
        case Kind::Item: return element("li", children(block));
        case Kind::Table: return element(R"(table class="prose")", children(block));
        case Kind::Row: return element("tr", children(block));
        case Kind::Cell:
            return element(block.align == markdown::Align::Right    ? R"(td class="right")"
                           : block.align == markdown::Align::Centre ? R"(td class="centre")"
                                                                    : "td",
                           spans(block));
        default: return children(block);
        }
    }

private:
    std::string children(const Block& block) const {
        std::string markup;
        for (const Block& child : block.children)
            markup += write(child) + "\n";
        return markup;
    }

    /// An image by itself is a figure, with its text as the caption.
    std::string paragraph(const Block& block) const {
        const std::string markup = spans(block);
        if (block.spans.size() == 1 && markup.starts_with("<img"))
            return element("figure", markup + textElement("figcaption", block.spans[0].text));
        return element("p", markup);
    }

    static std::string code(const Block& block) {
        std::string text;
        for (const Span& span : block.spans)
            text += span.text;
        return element("pre", join(highlighted(languageNamed(block.language), text), "\n"));
    }

    std::string image(const Span& span) const {
        const std::string address = targets_.image(document_.images.at(span.image));
        if (address.empty())
            return textElement(R"(span class="dim")",
                               "[" + (span.text.empty() ? "picture" : span.text) + "]");
        return fmt::format(R"(<img src="{}" alt="{}">)", escaped(address), escaped(span.text));
    }

    std::string spans(const Block& block) const {
        std::string markup;
        for (const Span& span : block.spans) {
            std::string piece = span.image >= 0 ? image(span) : replaceAll(escaped(span.text), "\n", "<br>");
            for (const auto& [on, tag] : {std::pair{span.code, "code"}, std::pair{span.bold, "strong"},
                                          std::pair{span.italic, "em"}, std::pair{span.struck, "del"}})
                if (on)
                    piece = element(tag, piece);
            const std::string address = span.link >= 0 ? targets_.link(document_.links.at(span.link)) : "";
            markup +=
                address.empty() ? piece : element(fmt::format(R"(a href="{}")", escaped(address)), piece);
        }
        return markup;
    }

    const markdown::Document& document_;
    const Targets& targets_;
    int topLevel_;
    int highest_ = 6;
};

} // namespace

std::string escaped(std::string_view text) {
    std::string markup;
    for (std::size_t at = 0; at < text.size();) {
        const auto [code, length] = characterAt(text, at);
        at += length;
        switch (code) {
        case '&': markup += "&amp;"; break;
        case '<': markup += "&lt;"; break;
        case '>': markup += "&gt;"; break;
        case '"': markup += "&quot;"; break;
        case '\'': markup += "&#39;"; break;
        default:
            const bool control =
                (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
            markup += toUtf8(control ? replacementCharacter : code);
        }
    }
    return markup;
}

std::string element(std::string_view tag, std::string_view markup) {
    return fmt::format("<{}>{}</{}>", tag, markup, tag.substr(0, tag.find(' ')));
}

std::string textElement(std::string_view tag, std::string_view text) {
    return element(tag, escaped(text));
}

std::string dataAddress(const Data& picture) {
    return "data:image/png;base64," + base64(codecs::encodePng(picture));
}

Names highlighted(TextLanguage language, std::string_view text) {
    Names lines = split(text.substr(0, text.size() - (text.ends_with('\n') ? 1 : 0)), '\n');
    bool inBlock = false;
    for (std::string& line : lines) {
        const LineSyntax syntax = highlightLine(language, line, inBlock);
        std::string markup;
        for (std::size_t start = 0, end = 0; start < line.size(); start = end) {
            while (end < line.size() && syntax[end] == syntax[start])
                end += characterAt(line, end).length;
            const std::string_view run = std::string_view(line).substr(start, end - start);
            const char* name = classOf(syntax[start]);
            markup += name ? textElement(fmt::format(R"(span class="{}")", name), run) : escaped(run);
        }
        line = std::move(markup);
    }
    return lines;
}

std::string fromMarkdown(const markdown::Document& document, const Targets& targets, int topLevel) {
    return MarkdownWriter(document, targets, topLevel).write(document.root);
}

} // namespace gpulab::html
