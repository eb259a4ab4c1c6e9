#include "compiler/clang/opencl_screen.h"

#include "compiler/source/lexer.h"

namespace gpulab {
namespace {

constexpr std::string_view hiddenIncludeMessage =
    "a lesson cannot leave an include to the compiler; write it as a plain include on one line";
constexpr std::string_view nativeWords = "asm __asm __asm__ redefine_extname __cl_clang_function_pointers";

/// The text as a C compiler reads it: with trigraphs replaced and continued lines joined.
struct JoinedText {
    std::string text;
    std::vector<std::size_t> ends; ///< For each character, the offset after it in the original.
};

JoinedText joinLines(std::string_view original) {
    JoinedText joined;
    for (std::size_t at = 0; at < original.size();) {
        const std::string_view three = original.substr(at, 3);
        const bool trigraph = three == "?\?=" || three == "?\?/";
        const char c = !trigraph ? original[at] : three[2] == '=' ? '#' : '\\';
        at += trigraph ? 3 : 1;
        if (const std::size_t next = c == '\\' ? original.find_first_not_of(" \t\f\v", at) : original.size();
            next < original.size() && original[next] == '\n') {
            at = next + 1;
            continue;
        }
        joined.text += c;
        joined.ends.push_back(at);
    }
    return joined;
}

/// `rest` follows a `#`. A foreign character may be a space to the compiler, so that counts as a yes.
bool mayOpenFile(std::string_view rest) {
    while (!rest.empty() && (rest.starts_with("/*") || contains(std::string_view(" \t\f\v"), rest[0]))) {
        const std::size_t end = rest[0] == '/' ? rest.find("*/", 2) : 0;
        if (end == std::string_view::npos) // The comment may end in the next part of a file.
            return true;
        rest.remove_prefix(end == 0 ? 1 : end + 2);
    }
    for (const std::string_view start : {"include", "__include", "import", "embed", "\\u", "\\U"})
        if (rest.starts_with(start))
            return true;
    return !rest.empty() && (rest[0] & 0x80);
}

} // namespace

// This does not tell comments from code, where compilers differ in the corners: an `error` in one is
// harmless.
MappedSource withoutCompilerIncludes(MappedSource source) {
    std::ranges::replace(source.text, '\r', ' ');
    const JoinedText joined = joinLines(source.text);
    const std::string_view text = joined.text;
    std::vector<Splice> splices;
    bool afterQuote = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::string_view pair = text.substr(i, 2);
        afterQuote = text[i] == '"' || (afterQuote && text[i] != '\n' && pair != "*/");
        const std::size_t last = pair == "%:" ? i + 1 : i;
        if (!afterQuote && (text[i] == '#' || last != i) && mayOpenFile(text.substr(last + 1)))
            splices.push_back({joined.ends[last], 0, fmt::format("error {} ", hiddenIncludeMessage)});
    }
    source.text = applySplices(source.text, splices);
    return source;
}

MappedSource withoutNativeCode(MappedSource source) {
    source.insert(1, fmt::format("#pragma GCC poison {}", nativeWords));
    return source;
}

Error explainScreening(const Error& error, const MappedSource& source) {
    // PoCL links a kernel against its own built-in functions alone.
    constexpr std::string_view missing = "Cannot find symbol ";
    for (const Diagnostic& each : error.diagnostics()) {
        const std::string& message = each.message;
        if (message.starts_with(hiddenIncludeMessage))
            return {Fault::Input, each.where, std::string(hiddenIncludeMessage)};
        if (message.find("poisoned identifier") != std::string::npos)
            return {Fault::Input, each.where,
                    "on a CPU device a lesson cannot use inline assembly, function pointers or renamed "
                    "symbols, since they would run as native code"};
        if (const std::size_t at = message.find(missing); at != std::string::npos) {
            const std::size_t start = at + missing.size();
            const std::string name = message.substr(start, message.find(' ', start) - start);
            return {Fault::Kernel, source.locateName(name),
                    fmt::format("'{}' is declared but never defined; a kernel can call only its own "
                                "functions and OpenCL's",
                                name)};
        }
    }
    return error;
}

} // namespace gpulab
