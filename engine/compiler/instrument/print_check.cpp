#include "compiler/instrument/print_check.h"

#include "compiler/glsl/declared_names.h"
#include "compiler/glsl/glslang_setup.h"
#include "compiler/glsl/tree_dump.h"
#include "compiler/instrument/print_calls.h"

#include <glslang/Public/ResourceLimits.h>

namespace gpulab {
namespace {

// For glslang to tell the types, a call becomes `((firstCallMark + index, 0), (argumentMark, a), ...)`.
constexpr std::uint32_t argumentMark = 0x7a5cffff;
constexpr std::uint32_t firstCallMark = 0x7a5d0000;

struct TypedCall {
    std::size_t index = 0;
    std::vector<PrintType> arguments;
    std::string format;
};

std::uint32_t uintConstant(const DumpedNode& node) {
    const bool isUint =
        node.label == "Constant:" && node.children.size() == 1 && node.children[0]->typeText == "const uint";
    return isUint ? static_cast<std::uint32_t>(parseNumber(node.children[0]->label).value_or(0)) : 0;
}

PrintType printTypeOf(const DumpedType& type, const PrintCalls& written) {
    // In the order of PrintType::Base.
    constexpr std::array basics{"bool", "int", "uint", "int64_t", "uint64_t", "float", "double"};
    const auto base = static_cast<std::size_t>(std::ranges::find(basics, type.basic) - basics.begin());
    if (!type.dimensions.empty() || type.columns > 0)
        return {.name = type.dimensions.empty() ? "matrix" : "array"};
    if (!type.members.empty())
        return {.name = std::string(DeclaredNames(written.tokens()).structWith(namesOf(type.members)))};
    if (base == basics.size())
        return {.name = type.basic};
    return {static_cast<PrintType::Base>(base), type.rows, type.spelling()};
}

/// `pair` is `(argumentMark, argument)`, which has the argument's type even where a constant shows none.
void addArgument(const DumpedNode& pair, const PrintCalls& written, TypedCall& call) {
    const std::uint32_t string = uintConstant(*pair.children[1]) - firstPrintString;
    const bool isText = string < written.strings().size();
    if (isText && call.arguments.size() == (written.calls()[call.index].isAssert ? 1U : 0U))
        call.format = written.strings()[string];
    call.arguments.push_back(isText ? PrintType{PrintType::Base::Text, 1, "string"}
                                    : printTypeOf(pair.type(), written));
}

std::vector<TypedCall> readMarks(const TreeDump& dump, const PrintCalls& written) {
    std::vector<TypedCall> calls;
    for (const DumpedNode& node : dump.nodes()) {
        if (node.label != "Comma" || node.children.size() < 2)
            continue;
        const std::uint32_t mark = uintConstant(*node.children[0]);
        if (mark - firstCallMark < written.calls().size())
            calls.push_back({mark - firstCallMark});
        else if (mark == argumentMark && !calls.empty())
            addArgument(node, written, calls.back());
    }
    return calls;
}

/// Whether the user has a function of this name.
bool isUsersOwn(const Tokens& tokens, const std::string& name) {
    int depth = 0;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        const Token& before = tokens[i - 1];
        depth += (before == "{") - (before == "}");
        if (tokens[i] == name && depth == 0 && before.directive == 0 &&
            before.kind == Token::Kind::Identifier)
            return true;
    }
    return false;
}

Names builtInPrintNames(const StageSource& source) {
    Names names;
    for (const std::string name : {"printf", "assert"})
        if (source.code.text.find(name) != std::string::npos)
            if (const Tokens tokens = tokenize(source.code.text);
                contains(tokens, name) && !isUsersOwn(tokens, name))
                names.push_back(name);
    return names;
}

std::optional<std::vector<TypedCall>> typeCalls(Stage stage, const PrintCalls& written) {
    std::string next = fmt::format("), ({}u, ", argumentMark);
    const std::string text = written.rewrite([&](const PrintCall& call, std::size_t index) {
        return PrintSpelling{
            fmt::format("(({}u, true{}", firstCallMark + index, call.ends.empty() ? "" : next),
            [&](std::size_t) { return next; }, "))"};
    });
    glslang::TShader shader(glslangStage(stage));
    const char* const code = text.c_str();
    setUpGlslang(shader, code);
    if (!shader.parse(GetDefaultResources(), 450, false,
                      static_cast<EShMessages>(EShMsgSpvRules | EShMsgAST)))
        return std::nullopt;
    return readMarks(TreeDump(shader.getInfoDebugLog()), written);
}

} // namespace

PrintCheck checkPrints(const StageSource& source) {
    PrintCheck check{builtInPrintNames(source)};
    if (check.names.empty())
        return check;
    const PrintCalls written(source.code.text, check.names);
    if (written.calls().empty())
        return {};
    const auto typed = typeCalls(source.stage, written);
    if (!typed)
        return check;
    for (const TypedCall& each : *typed) {
        const PrintCall& call = written.calls()[each.index];
        const Token& name = written.tokens()[call.name];
        const std::string problem =
            source.stage == Stage::Compute || source.stage == Stage::Fragment
                ? checkPrintCall(call.isAssert, each.arguments, each.format)
                : fmt::format("{} works in compute and fragment shaders, not in a {} shader", name.text,
                              toString(source.stage));
        if (!problem.empty())
            addUnique(check.errors, {{Severity::Error, source.code.locate(name.line, name.text), problem}});
        for (const PrintType& type : each.arguments)
            if (type.base < PrintType::Base::Text && !findNamed(check.types, type.name))
                check.types.push_back(type);
    }
    return check;
}

// Every scalar and vector converts to a bool, and for that it must be read.
std::string withSilentPrints(const std::string& text, const Names& names) {
    if (names.empty())
        return text;
    return PrintCalls(text, names).rewrite([](const PrintCall& call, std::size_t) {
        const auto between = [&call](std::size_t next) {
            return call.isAssert && next == 1 ? ")) || (bool(" : "), bool(";
        };
        return PrintSpelling{call.ends.empty() ? "((bool(0" : "((bool(", between, ")))"};
    });
}

} // namespace gpulab
