#include "kernel/opencl_source.h"

#include "base/files.h"
#include "base/paths.h"
#include "kernel/complexity.h"
#include "kernel/lexer.h"
#include "kernel/loop_guard.h"

namespace gpulab {
namespace {

/// A function's definition or prototype, by token indices.
struct Function {
    std::size_t name = 0;
    std::size_t body = 0; ///< Its `{`, or 0 for a prototype.
    bool kernel = false;
};

std::vector<Function> findFunctions(const Tokens& tokens) {
    std::vector<Function> functions;
    bool kernel = false;
    bool initialiser = false;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.directive != 0)
            continue;
        kernel |= token == "kernel" || token == "__kernel";
        initialiser |= token == "=";
        if (token.kind == Token::Kind::Identifier && tokens[i + 1] == "(") {
            const std::size_t close = closingBracket(tokens, i + 1);
            const bool declares =
                !initialiser && token != "__attribute__" && i > 0 && close + 1 < tokens.size();
            const bool afterType =
                declares && tokens[i - 1].directive == 0 && tokens[i - 1] != ";" && tokens[i - 1] != "}";
            if (afterType && (tokens[close + 1] == "{" || tokens[close + 1] == ";"))
                functions.push_back({i, tokens[close + 1] == "{" ? close + 1 : 0, kernel});
            i = close;
        } else if (token == "{" || token == ";") {
            i = token == "{" ? closingBracket(tokens, i) : i;
            kernel = initialiser = false;
        }
    }
    return functions;
}

/// Puts `text` last in the parentheses that follow the token `name`.
Splice lastInList(const Tokens& tokens, std::size_t name, const std::string& text) {
    const std::size_t close = std::min(closingBracket(tokens, name + 1), tokens.size() - 1);
    if (close == name + 3 && tokens[name + 2] == "void")
        return {tokens[name + 2].offset, 4, text};
    return {tokens[close].offset, 0, (close == name + 2 ? "" : ", ") + text};
}

} // namespace

bool isOpenClFile(const std::string& path) {
    return extensionOf(path) == ".cl";
}

MappedSource prepareOpenCl(const MappedSource& expanded, const Defines& defines) {
    MappedSource source{.file = expanded.file};
    for (const auto& [name, value] : defines)
        source.append(fmt::format("#define {} {}", name, replaceAll(value, "\n", " ")));
    source.append(expanded);
    checkMacroGrowth(source);
    checkNesting(source.text, source);
    return source;
}

MappedSource withOpenClGuard(MappedSource source, std::vector<Location>& loops) {
    instrumentLoops(source, "gpulab_enter(gpulab_state, {id})",
                    "gpulab_{kind}_check(gpulab_state, ({condition}) ? 1 : 0, {id})", loops);
    const Tokens tokens = tokenize(source.text);
    std::vector<Splice> splices;
    std::vector<std::string_view> helpers;
    std::vector<std::size_t> declarations;
    for (const Function& function : findFunctions(tokens)) {
        declarations.push_back(function.name);
        splices.push_back(lastInList(tokens, function.name,
                                     function.kernel
                                         ? "volatile __global uint* gpulab_memory, uint gpulab_pass"
                                         : "gpulab_State* gpulab_state"));
        if (!function.kernel)
            helpers.push_back(tokens[function.name].text);
        else if (function.body != 0)
            splices.push_back({tokens[function.body].end(), 0, " GPULAB_BEGIN "});
    }
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i)
        if (tokens[i + 1] == "(" && contains(helpers, tokens[i].text) && !contains(declarations, i) &&
            tokens[i - 1] != "define")
            splices.push_back(lastInList(tokens, i, "gpulab_state"));
    source.text = applySplices(source.text, splices);

    // After the lines that gpulab added, which define the device's macros.
    const auto own = std::find_if(source.origins.begin(), source.origins.end(),
                                  [](const Location& each) { return each.line > 0; });
    static const std::string library = readText(shippedPath("shaders/loop_guard.cl")).text;
    source.insert(static_cast<int>(own - source.origins.begin()) + 1,
                  fmt::format("#define GPULAB_LOOPS {}\n{}", loops.size(), library));
    return source;
}

std::optional<Layout> layoutOfOpenClType(std::string typeName, const MappedSource& source) {
    const Tokens tokens = tokenize(source.text);
    Names resolved;
    // Backwards, so that a typedef of a typedef resolves in one sweep.
    for (std::size_t i = tokens.size(); i-- > 3;) {
        const std::size_t words = tokens[i - 3] == "typedef"            ? 1
                                  : i > 3 && tokens[i - 4] == "typedef" ? 2
                                                                        : 0;
        if (words == 0 || tokens[i] != ";")
            continue;
        // Among #if branches we cannot tell which typedef holds.
        if (contains(resolved, tokens[i - 1].text))
            return std::nullopt;
        if (tokens[i - 1] == typeName) {
            resolved.push_back(typeName);
            typeName =
                fmt::format("{}{}", words == 2 && tokens[i - 3] == "unsigned" ? "u" : "", tokens[i - 2].text);
        }
    }
    typeName = replaceAll(typeName, "unsigned ", "u");
    constexpr std::pair<std::string_view, Scalar> scalars[] = {
        {"char", Scalar::I8},   {"uchar", Scalar::U8},  {"short", Scalar::I16}, {"ushort", Scalar::U16},
        {"int", Scalar::I32},   {"uint", Scalar::U32},  {"long", Scalar::I64},  {"ulong", Scalar::U64},
        {"float", Scalar::F32}, {"double", Scalar::F64}};
    for (const auto& [name, scalar] : scalars)
        for (const int components : {1, 2, 3, 4, 8, 16}) {
            if (typeName != (components == 1 ? std::string(name) : fmt::format("{}{}", name, components)))
                continue;
            Layout layout = components <= 4
                                ? vectorLayout(scalar, components)
                                : arrayLayout(vectorLayout(scalar, 1), components, sizeOf(scalar));
            layout.size = sizeOf(scalar) * (components == 3 ? 4 : components);
            return layout;
        }
    return std::nullopt;
}

bool isOnlyAssignedTo(std::string_view name, std::string_view kernel, const MappedSource& source) {
    const Tokens tokens = tokenize(source.text);
    for (const Function& function : findFunctions(tokens)) {
        if (function.body == 0 || tokens[function.name] != kernel)
            continue;
        const std::size_t end = closingBracket(tokens, function.body);
        for (std::size_t i = function.body; i + 1 < end; ++i) {
            if (tokens[i] != name)
                continue;
            const std::size_t after = tokens[i + 1] == "[" ? closingBracket(tokens, i + 1) + 1 : end;
            if (after + 1 >= end || tokens[after] != "=" || tokens[after + 1] == "=")
                return false;
        }
        return true;
    }
    return false;
}

} // namespace gpulab
