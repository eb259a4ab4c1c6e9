#include "compiler/clang/opencl_source.h"

#include "base/files.h"
#include "base/paths.h"
#include "compiler/instrument/loop_guard.h"
#include "compiler/source/complexity.h"
#include "compiler/source/lexer.h"
#include "compiler/source/preprocess/preprocessor.h"

#include <set>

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
            std::size_t next = close + 1;
            while (next + 1 < tokens.size() && tokens[next] == "__attribute__" && tokens[next + 1] == "(")
                next = closingBracket(tokens, next + 1) + 1;
            const bool declares = !initialiser && token != "__attribute__" && i > 0 && next < tokens.size();
            const bool afterType =
                declares && tokens[i - 1].directive == 0 && tokens[i - 1] != ";" && tokens[i - 1] != "}";
            if (afterType && (tokens[next] == "{" || tokens[next] == ";"))
                functions.push_back({i, tokens[next] == "{" ? next : 0, kernel});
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

/// The standard's macros, and what C leaves to a compiler.
bool mayBePredefined(std::string_view name) {
    for (const std::string_view start : {"_", "cl_", "cles_", "CL_", "CLK_", "FP_", "FLT_", "DBL_", "HALF_",
                                         "M_", "HUGE_VAL", "POCL_", "NV_", "ATOMIC_"})
        if (name.starts_with(start))
            return true;
    const std::string_view type =
        name.substr(0, name.size() - (name.ends_with("_MAX") || name.ends_with("_MIN") ? 4 : 0));
    return isOneOf(type, {"CHAR", "SCHAR", "UCHAR", "SHRT", "USHRT", "INT", "UINT", "LONG", "ULONG"})
               ? type != name
               : isOneOf(name, {"CHAR_BIT", "MAXFLOAT", "INFINITY", "NAN", "NULL"});
}

/// The token that names parameter number `index` of a function, or 0.
std::size_t parameterOf(const Tokens& tokens, const Function& function, std::size_t index) {
    const std::size_t close = closingBracket(tokens, function.name + 1);
    for (std::size_t i = function.name + 2; i <= close && i < tokens.size(); ++i)
        if (tokens[i] == "(")
            i = closingBracket(tokens, i);
        else if ((tokens[i] == "," || i == close) && index-- == 0)
            return i - 1;
    return 0;
}

} // namespace

bool isOpenClFile(const std::string& path) {
    return extensionOf(path) == ".cl";
}

MappedSource loadOpenClSource(const std::string& path, Sources& sources, const Defines& defines,
                              const CompilerLog& compiler, Diagnostics& warnings, const Location& namedAt) {
    const pp::Dialect dialect{pp::Language::OpenCl, defines, mayBePredefined,
                              [&](const std::string&, const std::string& text) { return compiler(text); }};
    MappedSource source = pp::preprocessToText(path, sources, dialect, warnings, namedAt);
    checkNesting(source);
    return source;
}

MappedSource withOpenClGuard(MappedSource source, const Defines& device, std::vector<Location>& loops) {
    instrumentLoops(source, "gpulab_enter(gpulab_state, {id})",
                    "gpulab_{kind}_check(gpulab_state, ({condition}) ? 1 : 0, {id})", loops);
    const Tokens tokens = tokenize(source.text);
    std::vector<Splice> splices;
    std::map<std::string_view, bool> isKernel;
    std::set<std::size_t> declarations;
    for (const Function& function : findFunctions(tokens)) {
        declarations.insert(function.name);
        splices.push_back(lastInList(tokens, function.name,
                                     function.kernel
                                         ? "volatile __global uint* gpulab_memory, uint gpulab_pass"
                                         : "gpulab_State* gpulab_state"));
        isKernel[tokens[function.name].text] = function.kernel;
        if (function.kernel && function.body != 0)
            splices.push_back({tokens[function.body].end(), 0, " GPULAB_BEGIN "});
    }
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i)
        if (const auto called = isKernel.find(tokens[i].text);
            tokens[i + 1] == "(" && called != isKernel.end() && !declarations.contains(i))
            splices.push_back(lastInList(
                tokens, i,
                called->second ? "gpulab_state->gpulab_words, gpulab_state->gpulab_number" : "gpulab_state"));
    source.text = applySplices(source.text, splices);

    std::string macros = fmt::format("#define GPULAB_LOOPS {}\n", loops.size());
    for (const auto& [name, value] : device)
        macros += fmt::format("#define {} {}\n", name, value);
    static const std::string library = readText(shippedPath("shaders/loop_guard.cl")).text;
    source.insert(1, macros + library);
    return source;
}

std::vector<ImageCall> imageCallsOf(std::string_view name, std::string_view kernel,
                                    const MappedSource& source) {
    const Tokens tokens = tokenize(source.text);
    std::map<std::string_view, Function> bodies;
    for (const Function& function : findFunctions(tokens))
        if (function.body != 0)
            bodies[tokens[function.name].text] = function;
    std::vector<ImageCall> calls;
    std::vector<std::pair<std::string_view, std::string_view>> uses{{kernel, name}};
    for (std::size_t next = 0; next < uses.size(); ++next) {
        const auto [function, image] = uses[next];
        const std::size_t open = bodies.contains(function) ? bodies.at(function).body : tokens.size();
        const std::size_t close = open < tokens.size() ? closingBracket(tokens, open) : open;
        // The open calls: each one's name, and which of its arguments this is.
        std::vector<std::pair<std::size_t, std::size_t>> inside;
        for (std::size_t i = open; i < close; ++i) {
            if (tokens[i] == "(")
                inside.emplace_back(i - 1, 0);
            if (inside.empty())
                continue;
            const Token& called = tokens[inside.back().first];
            const std::size_t argument = inside.back().second += tokens[i] == ",";
            if (tokens[i] == ")") {
                inside.pop_back();
            } else if (tokens[i] == image &&
                       (called.text.starts_with("read_image") || called.text.starts_with("write_image"))) {
                calls.push_back({std::string(called.text), source.locate(called.line, called.text)});
            } else if (const auto helper = bodies.find(called.text);
                       tokens[i] == image && helper != bodies.end()) {
                if (const std::pair use{called.text,
                                        tokens[parameterOf(tokens, helper->second, argument)].text};
                    !contains(uses, use))
                    uses.push_back(use);
            }
        }
    }
    return calls;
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
