#include "markdown/document.h"

#include "base/text.h"
#include "editor/utf8.h"

#include <md4c.h>

#include <charconv>
#include <map>

namespace gpulab::markdown {
namespace {

/// md4c leaves entities to its caller. These are the names that technical prose uses; others stay as typed.
std::string decodeEntity(std::string_view entity) {
    static const std::map<std::string_view, char32_t> named{
        {"amp", U'&'},    {"lt", U'<'},      {"gt", U'>'},    {"quot", U'"'},   {"apos", U'\''},
        {"nbsp", 0xA0},   {"copy", U'©'},    {"reg", U'®'},   {"trade", U'™'},  {"deg", U'°'},
        {"plusmn", U'±'}, {"sup2", U'²'},    {"sup3", U'³'},  {"micro", U'µ'},  {"middot", U'·'},
        {"frac12", U'½'}, {"frac14", U'¼'},  {"times", U'×'}, {"divide", U'÷'}, {"ndash", U'–'},
        {"mdash", U'—'},  {"lsquo", U'‘'},   {"rsquo", U'’'}, {"ldquo", U'“'},  {"rdquo", U'”'},
        {"bull", U'•'},   {"hellip", U'…'},  {"larr", U'←'},  {"uarr", U'↑'},   {"rarr", U'→'},
        {"darr", U'↓'},   {"harr", U'↔'},    {"minus", U'−'}, {"radic", U'√'},  {"infin", U'∞'},
        {"sum", U'∑'},    {"part", U'∂'},    {"nabla", U'∇'}, {"asymp", U'≈'},  {"ne", U'≠'},
        {"le", U'≤'},     {"ge", U'≥'},      {"alpha", U'α'}, {"beta", U'β'},   {"gamma", U'γ'},
        {"delta", U'δ'},  {"epsilon", U'ε'}, {"theta", U'θ'}, {"lambda", U'λ'}, {"mu", U'μ'},
        {"pi", U'π'},     {"sigma", U'σ'},   {"omega", U'ω'}, {"Delta", U'Δ'},  {"Sigma", U'Σ'}};
    const std::string_view name = entity.substr(1, entity.size() - 2);
    if (name.starts_with('#')) {
        const bool hex = name[1] == 'x' || name[1] == 'X';
        unsigned code = 0;
        std::from_chars(name.data() + (hex ? 2 : 1), name.data() + name.size(), code, hex ? 16 : 10);
        return toUtf8(code == 0 ? replacementCharacter : code);
    }
    const auto found = named.find(name);
    return found == named.end() ? std::string(entity) : toUtf8(found->second);
}

std::string textOf(const MD_ATTRIBUTE& attribute) {
    std::string text;
    for (std::size_t i = 0; attribute.size > 0 && attribute.substr_offsets[i] < attribute.size; ++i) {
        const std::string_view part(attribute.text + attribute.substr_offsets[i],
                                    attribute.substr_offsets[i + 1] - attribute.substr_offsets[i]);
        text += attribute.substr_types[i] == MD_TEXT_ENTITY ? decodeEntity(part) : std::string(part);
    }
    return text;
}

Block blockFor(MD_BLOCKTYPE type, const void* detail) {
    using Kind = Block::Kind;
    switch (type) {
    case MD_BLOCK_P: return {.kind = Kind::Paragraph};
    case MD_BLOCK_H:
        return {.kind = Kind::Heading,
                .number = static_cast<int>(static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level)};
    case MD_BLOCK_CODE:
        return {.kind = Kind::Code,
                .language = textOf(static_cast<const MD_BLOCK_CODE_DETAIL*>(detail)->lang)};
    case MD_BLOCK_HR: return {.kind = Kind::Rule};
    case MD_BLOCK_QUOTE: return {.kind = Kind::Quote};
    case MD_BLOCK_UL: return {.kind = Kind::List};
    case MD_BLOCK_OL:
        return {.kind = Kind::List,
                .number = static_cast<int>(static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start),
                .numbered = true};
    case MD_BLOCK_LI: return {.kind = Kind::Item};
    case MD_BLOCK_TABLE: return {.kind = Kind::Table};
    case MD_BLOCK_TR: return {.kind = Kind::Row};
    case MD_BLOCK_TH:
    case MD_BLOCK_TD: {
        const MD_ALIGN align = static_cast<const MD_BLOCK_TD_DETAIL*>(detail)->align;
        return {.kind = Kind::Cell,
                .align = align == MD_ALIGN_RIGHT    ? Align::Right
                         : align == MD_ALIGN_CENTER ? Align::Centre
                                                    : Align::Left};
    }
    default: return {};
    }
}

/// Turns md4c's events into a tree.
class Builder {
public:
    Document document;

    void enterBlock(MD_BLOCKTYPE type, const void* detail) {
        Block block = blockFor(type, detail);
        // Nesting is capped because layout recurses.
        constexpr std::size_t deepest = 64;
        Block& parent = *open_.back();
        const bool flatten =
            block.kind == Block::Kind::Group || (open_.size() > deepest && !takesText(block));
        open_.push_back(flatten ? &parent : &parent.children.emplace_back(std::move(block)));
        inBareText_ = false;
    }

    void leaveBlock() {
        open_.pop_back();
        inBareText_ = inComment_ = false;
    }

    void enterSpan(MD_SPANTYPE type, const void* detail) {
        Span style = styles_.back();
        style.bold |= type == MD_SPAN_STRONG;
        style.italic |= type == MD_SPAN_EM;
        style.code |= type == MD_SPAN_CODE;
        style.struck |= type == MD_SPAN_DEL;
        if (type == MD_SPAN_A) {
            style.link = static_cast<int>(document.links.size());
            document.links.push_back(textOf(static_cast<const MD_SPAN_A_DETAIL*>(detail)->href));
        } else if (type == MD_SPAN_IMG && style.image < 0) {
            style.image = static_cast<int>(document.images.size());
            document.images.push_back(textOf(static_cast<const MD_SPAN_IMG_DETAIL*>(detail)->src));
            spans().push_back(style);
        }
        styles_.push_back(std::move(style));
    }

    void leaveSpan() { styles_.pop_back(); }

    void addText(MD_TEXTTYPE type, std::string_view text) {
        if (inComment_ || (type == MD_TEXT_HTML && text.starts_with("<!--"))) {
            const std::size_t close = text.find("-->");
            inComment_ = close == std::string_view::npos;
            if (!inComment_ && close + 3 < text.size())
                addText(type, text.substr(close + 3));
        } else if (type == MD_TEXT_BR ||
                   (type == MD_TEXT_HTML && isOneOf(text, {"<br>", "<br/>", "<br />"}))) {
            append("\n");
        } else if (type == MD_TEXT_SOFTBR) {
            append(" ");
        } else if (type == MD_TEXT_NULLCHAR) {
            append(toUtf8(replacementCharacter));
        } else {
            append(type == MD_TEXT_ENTITY ? decodeEntity(text) : std::string(text));
        }
    }

private:
    static bool takesText(const Block& block) {
        using Kind = Block::Kind;
        return block.kind == Kind::Paragraph || block.kind == Kind::Heading || block.kind == Kind::Code ||
               block.kind == Kind::Cell;
    }

    /// The items of a tight list hold their text without a paragraph, so they are given one.
    std::vector<Span>& spans() {
        Block& block = *open_.back();
        if (takesText(block))
            return block.spans;
        if (!inBareText_)
            block.children.push_back({.kind = Block::Kind::Paragraph});
        inBareText_ = true;
        return block.children.back().spans;
    }

    void append(const std::string& text) {
        if (text == "\n" && !takesText(*open_.back()) && !inBareText_)
            return;
        const Span& style = styles_.back();
        std::vector<Span>& list = spans();
        const auto sameStyle = [&](const Span& last) {
            return last.image == style.image &&
                   (style.image >= 0 ||
                    (last.bold == style.bold && last.italic == style.italic && last.code == style.code &&
                     last.struck == style.struck && last.link == style.link));
        };
        if (list.empty() || !sameStyle(list.back()))
            list.push_back(style);
        list.back().text += text;
    }

    std::vector<Block*> open_{&document.root};
    std::vector<Span> styles_{Span{}};
    bool inBareText_ = false;
    bool inComment_ = false;
};

Builder& builder(void* user) {
    return *static_cast<Builder*>(user);
}

} // namespace

Document parse(const std::string& text) {
    MD_PARSER parser{};
    parser.flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_PERMISSIVEURLAUTOLINKS;
    parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* user) {
        builder(user).enterBlock(type, detail);
        return 0;
    };
    parser.leave_block = [](MD_BLOCKTYPE, void*, void* user) {
        builder(user).leaveBlock();
        return 0;
    };
    parser.enter_span = [](MD_SPANTYPE type, void* detail, void* user) {
        builder(user).enterSpan(type, detail);
        return 0;
    };
    parser.leave_span = [](MD_SPANTYPE, void*, void* user) {
        builder(user).leaveSpan();
        return 0;
    };
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* characters, MD_SIZE size, void* user) {
        builder(user).addText(type, {characters, size});
        return 0;
    };
    Builder tree;
    md_parse(text.data(), static_cast<MD_SIZE>(text.size()), &parser, &tree);
    return std::move(tree.document);
}

} // namespace gpulab::markdown
