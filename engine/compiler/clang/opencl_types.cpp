#include "compiler/clang/opencl_types.h"

#include "base/limits.h"
#include "compiler/source/lexer.h"
#include "compiler/source/preprocess/condition.h"

#include <map>

namespace gpulab {
namespace {

struct CType {
    Layout layout;
    std::size_t alignment = 1;
    std::size_t parts = 1; ///< In its layout, which nested structs can multiply.
};

struct CAttributes {
    bool packed = false;
    std::size_t alignment = 1;
};

std::size_t roundedUp(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

std::optional<CType> builtInType(const std::string& name) {
    constexpr std::pair<std::string_view, Scalar> scalars[] = {
        {"char", Scalar::I8},    {"uchar", Scalar::U8},       {"short", Scalar::I16},
        {"ushort", Scalar::U16}, {"int", Scalar::I32},        {"uint", Scalar::U32},
        {"long", Scalar::I64},   {"ulong", Scalar::U64},      {"float", Scalar::F32},
        {"double", Scalar::F64}, {"half", Scalar::U16},       {"bool", Scalar::U8},
        {"size_t", Scalar::U64}, {"atomic_int", Scalar::I32}, {"atomic_uint", Scalar::U32}};
    for (const auto& [base, scalar] : scalars)
        for (const int components : {1, 2, 3, 4, 8, 16}) {
            if (name != (components == 1 ? std::string(base) : fmt::format("{}{}", base, components)))
                continue;
            Layout number = vectorLayout(scalar, 1);
            number.typeName = base;
            Layout layout = components == 1 ? number : arrayLayout(number, components, number.size);
            if (components <= 4)
                layout.typeName = name;
            layout.size = number.size * (components == 3 ? 4 : components);
            return CType{layout, layout.size};
        }
    return std::nullopt;
}

/// Follows a file's typedefs, structs, unions and enums.
class TypeReader {
public:
    explicit TypeReader(std::string_view text) : tokens_(tokenize(text)) {
        std::erase_if(tokens_, [](const Token& token) { return token.directive != 0; });
    }

    std::optional<CType> lastType() {
        std::optional<CType> type;
        while (at_ < tokens_.size()) {
            const bool names = accept("typedef");
            type = specifier(0);
            for (bool more = names; more; more = accept(",")) {
                CAttributes attributes;
                std::optional<CType> named = type;
                const std::string name = declarator(named, attributes);
                if (named && named->layout.kind == Layout::Kind::Struct)
                    named->layout.typeName = name;
                if (named && attributes.alignment > 1)
                    named->alignment = attributes.alignment;
                types_[name] = named;
            }
            skipDeclaration();
        }
        return type;
    }

private:
    std::string_view peek() const { return at_ < tokens_.size() ? tokens_[at_].text : ""; }
    bool atName() const { return at_ < tokens_.size() && tokens_[at_].kind == Token::Kind::Identifier; }

    bool accept(std::string_view text) {
        const bool found = peek() == text;
        at_ += found;
        return found;
    }

    void skipDeclaration() {
        while (at_ < tokens_.size() && peek() != ";" && peek() != "{")
            ++at_;
        at_ = (peek() == "{" ? closingBracket(tokens_, at_) : at_) + 1;
    }

    /// Of the tokens from here up to `end`, which it moves to.
    std::optional<std::int64_t> constantUpTo(std::size_t end) {
        std::string text;
        for (; at_ < std::min(end, tokens_.size()); ++at_) {
            const auto known = constants_.find(peek());
            text += at_ > 0 && tokens_[at_ - 1].end() < tokens_[at_].offset ? " " : "";
            text += known == constants_.end() ? std::string(peek()) : fmt::format("({})", known->second);
        }
        return pp::evaluateInteger(text);
    }

    std::optional<std::int64_t> bracketedConstant() {
        const std::size_t close = closingBracket(tokens_, at_++);
        const std::optional<std::int64_t> value = constantUpTo(close);
        ++at_;
        return value > 0 && value <= std::int64_t{limits::fieldsPerElement} ? value : std::nullopt;
    }

    void qualifiers(CAttributes& attributes) {
        for (;; ++at_) {
            if (peek() == "__attribute__" && at_ + 1 < tokens_.size()) {
                const std::size_t close = closingBracket(tokens_, ++at_);
                while (++at_ < close) {
                    attributes.packed |= isOneOf(peek(), {"packed", "__packed__"});
                    if (isOneOf(peek(), {"aligned", "__aligned__"}) && at_ + 1 < close &&
                        tokens_[++at_] == "(")
                        attributes.alignment = bracketedConstant().value_or(1);
                }
                at_ = close;
            } else if (!isOneOf(
                           peek().substr(peek().starts_with("__") ? 2 : 0),
                           {"const", "volatile", "restrict", "global", "local", "constant", "private"})) {
                return;
            }
        }
    }

    std::optional<CType> specifier(int depth, CAttributes* outer = nullptr) {
        CAttributes ignored;
        qualifiers(outer ? *outer : ignored);
        if (isOneOf(peek(), {"struct", "union", "enum"}))
            return depth > limits::nesting ? std::nullopt : tagged(depth);
        Names words;
        for (; isOneOf(peek(), {"unsigned", "signed", "char", "short", "int", "long"}); ++at_)
            words.emplace_back(peek());
        if (!words.empty()) {
            const auto size = std::ranges::find_if(words, [](auto& word) {
                return isOneOf(word, {"char", "short", "long"});
            });
            return builtInType((contains(words, "unsigned") ? "u" : "") +
                               (size == words.end() ? "int" : *size));
        }
        const std::string name(atName() ? tokens_[at_++].text : "");
        return types_.contains(name) ? types_.at(name) : builtInType(name);
    }

    std::optional<CType> tagged(int depth) {
        const std::string kind(tokens_[at_++].text);
        CAttributes attributes;
        qualifiers(attributes);
        const std::string name = kind + (atName() ? " " + std::string(tokens_[at_++].text) : "");
        if (peek() != "{")
            return types_[name];
        const std::size_t close = closingBracket(tokens_, at_++);
        std::optional<std::vector<CType>> members;
        if (kind == "enum")
            readEnumerators(close);
        else
            members = readMembers(close, depth);
        at_ = close + 1;
        qualifiers(attributes);
        if (!members || members->empty())
            return types_[name] = kind == "enum" ? builtInType("int") : std::nullopt;

        CType type{{.kind = Layout::Kind::Struct, .typeName = name, .size = 0}, attributes.alignment};
        for (CType member : *members) {
            const std::size_t alignment = attributes.packed ? 1 : member.alignment;
            type.alignment = std::max(type.alignment, alignment);
            type.parts += member.parts;
            if (kind == "union" && member.layout.size <= type.layout.size)
                continue;
            if (kind == "union")
                type.layout.children.clear();
            member.layout.offset = kind == "union" ? 0 : roundedUp(type.layout.size, alignment);
            type.layout.size = member.layout.offset + member.layout.size;
            type.layout.children.push_back(std::move(member.layout));
        }
        type.layout.size = roundedUp(type.layout.size, type.alignment);
        const bool modest = type.parts <= limits::lessonEntries && type.layout.size <= limits::resourceBytes;
        return types_[name] = modest ? std::optional(type) : std::nullopt;
    }

    void readEnumerators(std::size_t close) {
        for (std::optional<std::int64_t> value = 0; at_ < close && at_ < tokens_.size(); ++at_) {
            const std::string_view name = tokens_[at_++].text;
            std::size_t end = at_;
            while (end < close && tokens_[end] != ",")
                ++end;
            if (accept("="))
                value = constantUpTo(end);
            if (value)
                constants_[name] = (*value)++;
            at_ = end;
        }
    }

    std::optional<std::vector<CType>> readMembers(std::size_t close, int depth) {
        std::vector<CType> all;
        while (at_ < close) {
            CAttributes common;
            const std::optional<CType> type = specifier(depth + 1, &common);
            do {
                CAttributes attributes = common;
                std::optional<CType> member = type;
                const std::string name = declarator(member, attributes);
                if (!member)
                    return std::nullopt;
                member->layout.name = name;
                member->alignment = std::max(attributes.packed ? 1 : member->alignment, attributes.alignment);
                all.push_back(std::move(*member));
            } while (accept(","));
            if (!accept(";"))
                return std::nullopt;
        }
        return all;
    }

    /// Applies its stars and sizes to `type`, and gives its name.
    std::string declarator(std::optional<CType>& type, CAttributes& attributes) {
        for (qualifiers(attributes); accept("*"); qualifiers(attributes))
            type = builtInType("size_t");
        std::string name(atName() ? tokens_[at_++].text : "");
        std::vector<std::optional<std::int64_t>> lengths;
        while (peek() == "[")
            lengths.insert(lengths.begin(), bracketedConstant());
        for (const std::optional<std::int64_t>& length : lengths)
            if (type && length && type->layout.size <= limits::resourceBytes &&
                lengths.size() <= limits::nesting)
                type->layout = arrayLayout(type->layout, *length, type->layout.size);
            else
                type.reset();
        qualifiers(attributes);
        return name;
    }

    Tokens tokens_;
    std::size_t at_ = 0;
    std::map<std::string, std::optional<CType>> types_;
    std::map<std::string_view, std::int64_t> constants_;
};

} // namespace

std::optional<Layout> layoutOfOpenClType(const std::string& typeName, const MappedSource& source) {
    const std::string text = fmt::format("{};{};", source.text, typeName);
    const std::optional<CType> type = TypeReader(text).lastType();
    return type ? std::optional(type->layout) : std::nullopt;
}

} // namespace gpulab
