#include "compiler/source/compiler_log.h"

#include "base/files.h"
#include "compiler/glsl/es_profile.h"
#include "compiler/source/built_in_list.h"
#include "compiler/source/lexer.h"

#include <cstdio>

namespace gpulab {
namespace {

/// The first word in quotes, of whichever kind.
std::string_view quotedWord(std::string_view message) {
    const std::size_t open = message.find_first_of("`'\"");
    if (open == std::string_view::npos)
        return {};
    return message.substr(open + 1, message.find_first_of("'\"", open + 1) - open - 1);
}

/// The line of the last token before `line`, where a forgotten semicolon belongs.
int previousCodeLine(const MappedSource& source, int line) {
    int previous = line;
    for (const Token& token : tokenize(source.text))
        if (token.line < line && token.directive == 0)
            previous = isOneOf(token.text, {";", "{", "}", ","}) ? line : token.line;
    return previous;
}

std::string similarName(const MappedSource& source, std::string_view name) {
    if (std::string hint = foreignNameHint(name, Language::Glsl); !hint.empty())
        return hint;
    Names known{"gl_GlobalInvocationID",
                "gl_LocalInvocationID",
                "gl_LocalInvocationIndex",
                "gl_WorkGroupID",
                "gl_WorkGroupSize",
                "gl_NumWorkGroups",
                "gl_FragCoord",
                "gl_VertexID",
                "gl_InstanceID",
                "gl_PrimitiveID",
                "gl_PrimitiveIDIn",
                "gl_InvocationID",
                "gl_Layer"};
    for (const Token& token : tokenize(source.text))
        if (token.kind == Token::Kind::Identifier && token.text.size() > 2 && token.text != name &&
            source.origins[token.line - 1].line > 0)
            known.emplace_back(token.text);
    for (const BuiltInEntry& entry : builtInList())
        if (const std::string head = entry.declaration.substr(0, entry.declaration.find('('));
            entry.section[0] == "function" && contains(entry.section, "glsl"))
            known.push_back(head.substr(head.rfind(' ') + 1));
    return name.size() > 2 ? didYouMean(name, known) : "";
}

/// The keyword that a syntax error stumbled over, if the line uses it as a name.
std::string keywordUsedAsName(const std::string& message, int line, const MappedSource& source) {
    const Tokens tokens = tokenize(source.text);
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i)
        if (tokens[i].line == line && tokens[i + 1].kind == Token::Kind::Symbol &&
            isOneOf(tokens[i].text,
                    {"buffer",  "shared",   "precise",   "sample",    "patch",     "subroutine", "smooth",
                     "flat",    "centroid", "coherent",  "volatile",  "restrict",  "readonly",   "writeonly",
                     "uniform", "varying",  "attribute", "precision", "invariant", "in",         "out"}) &&
            (toLower(message) + ",").find(fmt::format("unexpected {},", tokens[i].text)) != std::string::npos)
            return std::string(tokens[i].text);
    return "";
}

/// What to say of an assignment to the input `name`.
std::string readOnlyMessage(std::string_view name) {
    if (isOneOf(name, {"gl_PrimitiveID", "gl_Layer"}))
        return fmt::format("'{}' is read-only in a fragment shader: only a geometry shader can write it",
                           name);
    const std::string_view advice = name == "gl_in" ? "write to gl_Position, then call EmitVertex()"
                                    : name == "gl_PrimitiveIDIn"
                                        ? "write to gl_PrimitiveID, which the fragment shader reads"
                                        : "copy it to a variable of your own";
    return fmt::format("'{}' is read-only: {}", name, advice);
}

std::string explainCall(const std::string& name, int line, const MappedSource& source,
                        const GlslangLog& logOf) {
    const std::string explained = explainGlslCall(name, source.text, line, logOf);
    return !explained.empty() ? explained
                              : fmt::format("no function '{}' takes these arguments, or none has that name{}",
                                            name, similarName(source, name));
}

/// glslang writes `'token' : message`, and names punctuation as its grammar does.
Diagnostic reword(Diagnostic diagnostic, int line, const MappedSource& source, const GlslangLog& logOf) {
    std::string& message = diagnostic.message;
    const std::size_t separator = message.find("' : ");
    std::string word;
    if (message.starts_with('\'') && separator != std::string::npos) {
        word = message.substr(1, separator - 1);
        message = trim(replaceAll(message.substr(separator + 4), "  ", " "));
    }
    if (message.starts_with("syntax error")) {
        // glslang reads on into text of its own, and would blame that.
        if (line > static_cast<int>(source.origins.size()))
            return {Severity::Error, source.locate(line),
                    "syntax error, unexpected end of file: it ends in the middle of a statement or block"};
        constexpr std::string_view spellings[][2] = {
            {"SEMICOLON", "';'"},   {"COMMA", "','"},       {"LEFT_PAREN", "'('"},   {"RIGHT_PAREN", "')'"},
            {"LEFT_BRACE", "'{'"},  {"RIGHT_BRACE", "'}'"}, {"LEFT_BRACKET", "'['"}, {"RIGHT_BRACKET", "']'"},
            {"IDENTIFIER", "name"}, {"$end", "end of file"}};
        for (const auto& [grammar, plain] : spellings)
            message = replaceAll(message, grammar, plain);
        if (const std::string keyword = keywordUsedAsName(message, line, source); !keyword.empty()) {
            word = keyword;
            message = "Reserved word.";
        }
        const int previous = previousCodeLine(source, line);
        if (previous != line && message.ends_with("';'") && message.find("expecting") != std::string::npos)
            return {Severity::Error, source.locate(previous), "expected ';' at the end of this line"};
    }
    diagnostic.where = source.locate(line, word.empty() ? quotedWord(message) : word);
    const std::string absent = fmt::format("extension not supported: {}", esAbsentPrefix);
    if (const std::string name(quotedWord(message));
        message.ends_with("(can't modify shader input)") && isIdentifier(name)) {
        diagnostic.where = source.locate(line, name);
        message = readOnlyMessage(name);
    } else if (message.starts_with(absent))
        message = fmt::format("{} lacks the extension GL_{}", weakestDevice, message.substr(absent.size()));
    else if (message == "memory exhausted")
        message = "statements are nested too deep for the compiler; each 'else if' counts as one level";
    else if (message.find("Missing entry point") != std::string::npos)
        message = "the file has no 'void main()'";
    else if (message == "undeclared identifier")
        message = fmt::format("'{}' is not declared{}", word, similarName(source, word));
    else if (message.starts_with("Reserved word"))
        message = fmt::format("'{}' is a reserved word in GLSL: choose another name", word);
    else if (word == "atomicAdd" && message.find("GL_EXT_shader_atomic_float") != std::string::npos)
        message =
            "atomicAdd takes only int and uint: add scaled integers, or keep the float's bits in a uint "
            "and loop on atomicCompSwap";
    else if (message == "no matching overloaded function found" && logOf)
        message = explainCall(word, line, source, logOf);
    else if (std::string plain = plainGlslError(word, message); !plain.empty())
        message = std::move(plain);
    else if (!word.empty())
        message = fmt::format("'{}': {}", word, message);
    return diagnostic;
}

} // namespace

Diagnostics parseGlslangLog(std::string_view log, const MappedSource& source, const GlslangLog& logOf) {
    Diagnostics diagnostics;
    // A list of extensions has a line for each.
    for (const std::string& entry : split(replaceAll(std::string(log), "\nGL_", " GL_"), '\n')) {
        const bool isError = entry.starts_with("ERROR: ");
        const bool summary = entry.find("compilation errors.") != std::string::npos ||
                             entry.find("compilation terminated") != std::string::npos;
        if ((!isError && !entry.starts_with("WARNING: ")) || summary)
            continue;
        const std::string rest = entry.substr(entry.find(' ') + 1);
        int line = 0;
        int length = 0;
        std::sscanf(rest.c_str(), "%*d:%d: %n", &line, &length);
        const Diagnostic diagnostic = reword(
            {isError ? Severity::Error : Severity::Warning, {}, std::string(trim(rest.substr(length)))}, line,
            source, diagnostics.size() < 3 ? logOf : nullptr);
        // Further errors on a line nearly always follow from its first.
        const bool follows = !diagnostics.empty() && diagnostics.back().severity == Severity::Error &&
                             diagnostics.back().where.file == diagnostic.where.file &&
                             diagnostics.back().where.line == diagnostic.where.line;
        if (!follows)
            diagnostics.push_back(diagnostic);
    }
    return diagnostics;
}

Diagnostics parseDriverLog(std::string_view log, const MappedSource& source) {
    // The rest of such a log is about the lines of NVIDIA's own assembly.
    if (log.find("Internal error: assembly compile error") != std::string_view::npos)
        return {{Severity::Error,
                 {source.file},
                 "the driver's compiler failed with an internal error. One known cause is a local array "
                 "or matrix of 64-bit numbers that is indexed at run time"}};
    Diagnostics diagnostics;
    for (const std::string& entry : split(log, '\n')) {
        const std::string lower = toLower(entry);
        const std::size_t error = lower.find("error");
        const std::size_t warning = lower.find("warning");
        if (error == warning)
            continue;
        int line = 0;
        int length = 0;
        for (const char* pattern :
             {"%*d:%d(%*d): %*[a-z ]: %n", "%*d(%d) : %*[a-z ] C%*d: %n", "%*[A-Z]: %*d:%d: %n"})
            if (length == 0 && (std::sscanf(entry.c_str(), pattern, &line, &length) != 1 || length == 0))
                line = 0;
        if (length == 0 && lower.starts_with("error: "))
            length = 7;
        const std::string message(trim(entry.substr(length)));
        addUnique(diagnostics, {{error < warning ? Severity::Error : Severity::Warning,
                                 source.locate(line, quotedWord(message)), message}});
    }
    return diagnostics;
}

Diagnostics parseClangLog(std::string_view log, const MappedSource& source) {
    const Language language = extensionOf(source.file) == ".cl" ? Language::OpenCl : Language::Cuda;
    Diagnostics diagnostics;
    for (const std::string& entry : split(log, '\n')) {
        const std::size_t error = entry.find("error: ");
        const std::size_t warning = entry.find("warning: ");
        int line = 0;
        int column = 0;
        std::size_t end = 0;
        for (std::size_t colon = entry.find(':'); end == 0 && colon != std::string::npos;
             colon = entry.find(':', colon + 1))
            if (std::sscanf(&entry[colon], ":%d:%d", &line, &column) == 2)
                end = entry.find(": ", colon);
        if (!diagnostics.empty())
            addClangNote(diagnostics.back().message, entry, language);
        if (error == warning || end == 0 || end == std::string::npos)
            continue;
        std::string message = entry.substr(end + 2);
        for (const std::string_view label : {"fatal error: ", "error: ", "warning: "})
            if (message.starts_with(label))
                message.erase(0, label.size());
        const Location where = source.locateColumn(line, column);
        addUnique(diagnostics, {{error < warning ? Severity::Error : Severity::Warning, where,
                                 plainClangError(message, language)}});
    }
    std::stable_partition(diagnostics.begin(), diagnostics.end(),
                          [](const Diagnostic& each) { return each.severity == Severity::Error; });
    return diagnostics;
}

} // namespace gpulab
