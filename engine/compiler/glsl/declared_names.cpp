#include "compiler/glsl/declared_names.h"

#include <utility>

namespace gpulab {
namespace {

/// A declaration as far as it has been read.
struct OpenDeclaration {
    const Token* before = nullptr; ///< The word before the last.
    const Token* last = nullptr;
    std::optional<DeclaredNames::Entry> type; ///< Once a name or a body has shown which word it is.
    bool isStruct = false;
    bool isBlock = false;
    bool inValue = false;
};

} // namespace

DeclaredNames::DeclaredNames(const Tokens& tokens) {
    Tokens code = tokens;
    std::erase_if(code, [](const Token& token) { return token.directive != 0; });
    readScope(code, 0, code.size(), globals_);
}

void DeclaredNames::readScope(const Tokens& tokens, std::size_t begin, std::size_t end, Scope& scope) {
    OpenDeclaration open;
    const auto readBody = [&](std::size_t brace, std::size_t close) {
        const Token* name = std::exchange(open.last, nullptr);
        Scope& body = bodies_[brace];
        readScope(tokens, brace + 1, close, body);
        open.type = Entry{name->line, name->text, &body};
        open.isBlock = !open.isStruct;
        if (open.isStruct)
            structs_.try_emplace(name->text, &body);
        else if (close + 1 < end && tokens[close + 1] == ";")
            for (const auto& member : body)
                scope.try_emplace(member.first, *open.type);
    };
    const auto addName = [&] {
        if (!open.type && open.before) {
            const auto known = structs_.find(open.before->text);
            open.type = Entry{0, open.before->text, known == structs_.end() ? nullptr : known->second};
        }
        if (const Token* name = std::exchange(open.last, nullptr); name && open.type)
            scope.try_emplace(name->text, Entry{open.isBlock ? open.type->line : name->line, open.type->type,
                                                open.type->members});
    };

    for (std::size_t i = begin; i < end; ++i) {
        const Token& token = tokens[i];
        if (token == "(" || token == "[" || token == "{") {
            const std::size_t close = std::min(closingBracket(tokens, i), end);
            if (token == "{" && !open.inValue) {
                if (open.last && open.last + 1 == &token && &scope == &globals_)
                    readBody(i, close);
                else
                    open = {}; // A function.
            }
            i = close;
        } else if (token == ";" || token == "," || token == "=") {
            addName();
            open.inValue = token == "=";
            if (token == ";")
                open = {};
        } else if (token.kind == Token::Kind::Identifier && !open.inValue) {
            open.isStruct |= token == "struct";
            open.before = std::exchange(open.last, &token);
        }
    }
}

DeclaredNames::Entry DeclaredNames::global(std::string_view name) const {
    return member({.members = &globals_}, name);
}

DeclaredNames::Entry DeclaredNames::member(const Entry& of, std::string_view name) {
    return of.members && of.members->contains(name) ? of.members->at(name) : Entry{};
}

std::string_view DeclaredNames::structWith(const Names& members) const {
    for (const auto& [name, body] : structs_)
        if (const Scope& own = *body;
            own.size() == members.size() &&
            std::ranges::all_of(members, [&](const std::string& each) { return own.contains(each); }))
            return name;
    return "struct";
}

} // namespace gpulab
