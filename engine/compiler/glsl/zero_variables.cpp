#include "compiler/glsl/zero_variables.h"

#include "base/limits.h"
#include "compiler/instrument/loops.h"

#include <map>

namespace gpulab {
namespace {

bool isNumericType(std::string_view name) {
    if (isOneOf(name, {"float", "int", "uint", "bool", "double"}))
        return true;
    const std::size_t digit = name.find_first_of("234");
    return digit != std::string_view::npos &&
           name.find_first_not_of("234x", digit) == std::string_view::npos &&
           isOneOf(name.substr(0, digit), {"vec", "ivec", "uvec", "bvec", "dvec", "mat", "dmat"});
}

struct Declared {
    std::string_view type;
    std::string_view name;
    int dimensions = 0;
};

class Zeroer {
public:
    explicit Zeroer(MappedSource& code) : code_(code), tokens_(tokenize(code.text)) {
        std::erase_if(tokens_, [](const Token& token) { return token.directive != 0; });
    }

    void run() {
        for (std::size_t i = 0; i < tokens_.size();)
            i = global(i);
        code_.text = applySplices(code_.text, splices_);
        code_.append(fmt::format("void gpulab_zero_globals() {{{} }}", globals_));
    }

private:
    std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }
    bool isType(std::size_t i) const { return isNumericType(at(i)) || structs_.contains(at(i)); }
    bool isName(std::size_t i) const {
        return i < tokens_.size() && tokens_[i].kind == Token::Kind::Identifier;
    }

    /// The first of `stops` outside all brackets that open from `i` on.
    std::size_t find(std::size_t i, std::initializer_list<std::string_view> stops) const {
        for (; i < tokens_.size() && !isOneOf(at(i), stops); ++i)
            if (isOneOf(at(i), {"(", "[", "{"}))
                i = std::min(closingBracket(tokens_, i), tokens_.size() - 1);
        return i;
    }

    std::size_t pastPrecision(std::size_t i) const {
        return i + isOneOf(at(i), {"highp", "mediump", "lowp"});
    }

    int takeDimensions(std::size_t& i) const {
        int dimensions = 0;
        for (; at(i) == "["; ++dimensions)
            i = closingBracket(tokens_, i) + 1;
        return dimensions;
    }

    void insertAfter(std::size_t i, const std::string& text) {
        if (i < tokens_.size() && !text.empty())
            splices_.push_back({tokens_[i].end(), 0, text});
    }

    /// Statements that zero `path`. The loop guard leaves their loops alone, by the counter's name.
    std::string zeroing(const std::string& path, const Declared& variable, int depth = 0) const {
        if (variable.dimensions > 0) {
            const std::string index = fmt::format("gpulab_zeroed{}", depth);
            return fmt::format(" for (int {0} = 0; {0} < {1}.length(); ++{0}) {{{2} }}", index, path,
                               zeroing(fmt::format("{}[{}]", path, index),
                                       {variable.type, "", variable.dimensions - 1}, depth + 1));
        }
        if (isNumericType(variable.type))
            return fmt::format(" {} = {}(0);", path, variable.type);
        std::string statements;
        if (const auto members = structs_.find(variable.type);
            members != structs_.end() && depth < limits::nesting)
            for (const Declared& member : members->second)
                if (statements.size() < limits::textFileBytes)
                    statements += zeroing(fmt::format("{}.{}", path, member.name), member, depth + 1);
        return statements;
    }

    /// Reads `struct S { ... }` or a type's name, and moves past it. Empty if neither stands there.
    Declared takeType(std::size_t& i, int depth = 0) {
        i = pastPrecision(i);
        if (at(i) != "struct" && !isType(i))
            return {};
        if (at(i) != "struct") {
            const std::string_view type = at(i++);
            return {type, "", takeDimensions(i)};
        }
        const std::size_t open = i + 1 + isName(i + 1);
        if (at(open) != "{" || depth > limits::nesting)
            return {};
        // One without a name goes by its brace, which no other has.
        const std::string_view name =
            isName(i + 1) ? at(i + 1) : std::string_view(code_.text).substr(tokens_[open].offset);
        std::vector<Declared> members;
        const std::size_t close = closingBracket(tokens_, open);
        for (i = open + 1; i < close; i = find(i, {";"}) + 1)
            for (const Declared type = takeType(i, depth + 1); isName(i); i += at(i) == ",") {
                const std::string_view member = at(i++);
                members.push_back({type.type, member, type.dimensions + takeDimensions(i)});
            }
        structs_[name] = std::move(members);
        i = close + 1;
        return {name, "", takeDimensions(i)};
    }

    /// Numbers get an initialiser. Gives the statements for the rest, and leaves `i` at the semicolon.
    std::string declarators(const Declared& type, std::size_t& i) {
        std::string statements;
        for (; isName(i); i += at(i) == ",") {
            const std::string_view name = at(i++);
            const int dimensions = type.dimensions + takeDimensions(i);
            if (at(i) == "=")
                i = find(i, {",", ";", ")"});
            else if (at(i) != "," && at(i) != ";")
                return "";
            else if (dimensions == 0 && isNumericType(type.type))
                insertAfter(i - 1, fmt::format(" = {}(0)", type.type));
            else
                statements += zeroing(std::string(name), {type.type, name, dimensions});
        }
        return statements;
    }

    /// Gives the start of the next declaration.
    std::size_t global(std::size_t i) {
        const std::size_t first = i;
        const Declared type = takeType(i);
        if (at(first) == "void")
            i = first + 1;
        if (i > first && isName(i) && at(i + 1) == "(")
            return function(first, i, type);
        if (!type.type.empty())
            globals_ += declarators(type, i);
        return find(i, {";"}) + 1;
    }

    std::size_t function(std::size_t first, std::size_t name, const Declared& result) {
        const std::size_t open = closingBracket(tokens_, name + 1) + 1;
        if (at(open) != "{")
            return open;
        for (std::size_t i = name + 2; i < open; ++i) {
            if (at(i) != "out")
                continue;
            if (Declared parameter = takeType(++i); isName(i)) {
                const std::string path(at(i++));
                parameter.dimensions += takeDimensions(i);
                insertAfter(open, zeroing(path, parameter));
            }
        }
        const std::size_t close = closingBracket(tokens_, open);
        const auto outerStructs = structs_;
        locals(open, close);
        structs_ = outerStructs;
        if (!result.type.empty() && close < tokens_.size()) {
            std::string type;
            for (std::size_t i = first; i < name; ++i)
                type.append(" ").append(at(i));
            splices_.push_back({tokens_[close].offset, 0,
                                fmt::format("{} gpulab_result;{} return gpulab_result; ", type,
                                            zeroing("gpulab_result", result))});
        }
        return close + 1;
    }

    void locals(std::size_t open, std::size_t close) {
        for (std::size_t i = open + 1; i < close; ++i) {
            const bool inLoopHead = at(i - 1) == "(" && at(i - 2) == "for";
            if (!inLoopHead && !isOneOf(at(i - 1), {"{", "}", ";", ":"}))
                continue;
            std::size_t next = i;
            const Declared type = takeType(next);
            if (type.type.empty())
                continue;
            const std::string statements = declarators(type, next);
            if (at(next) != ";")
                continue;
            if (!inLoopHead)
                insertAfter(next, statements);
            else if (!statements.empty())
                hoist(i, next, statements);
            i = next;
        }
    }

    /// A loop's head has no room for statements, so `for (S s; a; b) c` becomes `{ S s; ... for (; a; b) c
    /// }`.
    void hoist(std::size_t first, std::size_t semicolon, const std::string& statements) {
        const std::size_t head = closingBracket(tokens_, first - 1);
        const std::size_t end = statementEnd(tokens_, head + 1);
        splices_.push_back({tokens_[first - 2].offset, 3, "{"});
        splices_.push_back({tokens_[first - 1].offset, 1, " "});
        insertAfter(semicolon, statements + " for (;");
        insertAfter(end, " }");
    }

    MappedSource& code_;
    Tokens tokens_;
    std::vector<Splice> splices_;
    std::map<std::string_view, std::vector<Declared>> structs_;
    std::string globals_;
};

} // namespace

void zeroUnsetVariables(MappedSource& code) {
    Zeroer(code).run();
}

} // namespace gpulab
