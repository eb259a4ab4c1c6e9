#include "compiler/source/plain_words.h"

#include "compiler/source/built_in_list.h"
#include "compiler/source/lexer.h"

#include <array>
#include <fmt/format.h>

namespace gpulab {
namespace {

/// The quoted text that follows `lead`.
std::string quotedAfter(const std::string& message, std::string_view lead) {
    const std::size_t at = message.find(std::string(lead) + "'");
    const std::size_t begin = at + lead.size() + 1;
    return at == std::string::npos ? "" : message.substr(begin, message.find('\'', begin) - begin);
}

/// `uvec3` for " in 3-component vector of uint LocalInvocationID".
std::string plainGlslType(const std::string& type) {
    if (const std::size_t brace = type.find('{'); brace != std::string::npos)
        return "a struct";
    const Names words = split(trim(type.substr(type.starts_with("layout(") ? type.find(')') + 1 : 0)), ' ');
    std::string shape;
    std::string array;
    for (const std::string& word : words) {
        if (word == "array")
            array = "[]";
        else if (word.ends_with("-component"))
            shape = "vec" + word.substr(0, 1);
        else if (word.size() == 3 && word[1] == 'X')
            shape = "mat" + (word[0] == word[2] ? word.substr(0, 1) : toLower(word));
        else if (isOneOf(word, {"float", "double", "int", "uint", "bool"}))
            return (shape.empty() ? word : word == "float" ? shape : word[0] + shape) + array;
        else if (word == "void" || word.ends_with("_t") || word.find("sampler") != std::string::npos ||
                 word.find("image") != std::string::npos)
            return word + array;
    }
    return std::string(trim(type));
}

int componentsOfType(const std::string& type) {
    return type.find("vec") != std::string::npos && isDigit(type.back()) ? type.back() - '0' : 1;
}

std::string conversionFix(const std::string& from, const std::string& to) {
    const auto isPlain = [](const std::string& type) {
        return isOneOf(type, {"float", "double", "int", "uint", "bool"}) || componentsOfType(type) > 1;
    };
    const int given = componentsOfType(from);
    const int wanted = componentsOfType(to);
    if (from.ends_with("[]") != to.ends_with("[]"))
        return ": choose an element of the array, as in a[i]";
    if (!isPlain(from) || !isPlain(to))
        return "";
    if (given > wanted)
        return fmt::format(": choose {}, as in {}(value.{})", wanted == 1 ? "a component" : "its components",
                           to, std::string("xyzw", wanted));
    return given == wanted || given == 1
               ? fmt::format(": write {}(value)", to)
               : fmt::format(": give the rest, as in {}(value, {})", to, wanted - given == 1 ? "1" : "0, 1");
}

std::string operandsError(const std::string& word, const std::string& message) {
    const std::string left = plainGlslType(quotedAfter(message, "left-hand operand of type "));
    const std::string right = plainGlslType(quotedAfter(message, "right operand of type "));
    const bool hasFloat =
        left == "float" || right == "float" || left.starts_with("vec") || right.starts_with("vec");
    const char* fix = word == "%" && hasFloat       ? "for floats, write mod(a, b)"
                      : word == "^" && hasFloat     ? "for a power, write pow(a, b)"
                      : isOneOf(word, {"&&", "||"}) ? "compare each side first, as in a != 0"
                      : isOneOf(word, {"<", ">", "<=", ">="}) && componentsOfType(left) > 1
                          ? "for vectors, write all(lessThan(a, b)) or the like"
                          : "convert one side to the other's type";
    return word == ":" ? fmt::format("the two results of '?:' are {} and {}: {}", left, right, fix)
                       : fmt::format("'{}' does not work on {} and {}: {}", word, left, right, fix);
}

/// glslang names no types for a call, but it does for an operator that cannot work.
std::string typeOfArgument(std::string text, std::size_t begin, std::size_t end, const GlslangLog& logOf) {
    text.insert(end, ") * true)").insert(begin, "((");
    const std::string type = quotedAfter(logOf(text), "left-hand operand of type ");
    return type.empty() ? "?" : plainGlslType(type);
}

Names acceptedForms(const std::string& function, const std::string& text, const Tokens& tokens) {
    Names forms;
    for (std::size_t i = 1, depth = 0; i + 1 < tokens.size(); ++i) {
        depth += (tokens[i] == "{") - (tokens[i] == "}");
        const std::size_t close = depth == 0 && tokens[i] == function && tokens[i + 1] == "("
                                      ? closingBracket(tokens, i + 1)
                                      : tokens.size();
        if (close < tokens.size() && tokens[i - 1].kind == Token::Kind::Identifier)
            forms.push_back(text.substr(tokens[i].text.data() - text.data(),
                                        tokens[close].text.data() + 1 - tokens[i].text.data()));
    }
    for (const BuiltInEntry& entry : builtInList())
        if (const std::size_t at = entry.declaration.find(" " + function + "(");
            at != std::string::npos && contains(entry.section, "glsl"))
            forms.push_back(entry.declaration.substr(at + 1));
    return forms;
}

} // namespace

std::string foreignNameHint(std::string_view name, Language language) {
    // In the order of `Language`.
    static constexpr std::array<std::string_view, 4> sameThing[] = {
        {"vec2", "float2", "float2", "float2"},
        {"vec3", "float3", "float3", "float3"},
        {"vec4", "float4", "float4", "float4"},
        {"ivec2", "int2", "int2", "int2"},
        {"ivec3", "int3", "int3", "int3"},
        {"uvec2", "uint2", "uint2", "uint2"},
        {"uvec3", "uint3", "uint3", "uint3"},
        {"mat3", "float3x3", "", ""},
        {"mat4", "float4x4", "", ""},
        {"mix", "lerp", "mix", ""},
        {"fract", "frac", "fract", ""},
        {"mod", "fmod", "fmod", "fmodf"},
        {"inversesqrt", "rsqrt", "rsqrt", "rsqrtf"},
        {"atan", "atan2", "atan2", "atan2f"},
        {"shared", "groupshared", "local", "__shared__"},
        {"barrier", "GroupMemoryBarrierWithGroupSync", "barrier", "__syncthreads"},
        {"atomicAdd", "InterlockedAdd", "atomic_add", "atomicAdd"},
        {"gl_LocalInvocationID", "SV_GroupThreadID", "get_local_id", "threadIdx"},
        {"gl_WorkGroupID", "SV_GroupID", "get_group_id", "blockIdx"},
        {"gl_WorkGroupSize", "", "get_local_size", "blockDim"},
        {"gl_GlobalInvocationID", "SV_DispatchThreadID", "get_global_id",
         "blockIdx.x * blockDim.x + threadIdx.x"}};
    const auto column = static_cast<std::size_t>(language);
    for (const auto& row : sameThing)
        if (!name.empty() && contains(row, name) && !row[column].empty() && row[column] != name)
            return fmt::format("; in {} it is {}", nameOf(language), row[column]);
    return "";
}

std::string plainGlslError(const std::string& word, const std::string& message) {
    if (message.starts_with("cannot convert from ")) {
        const std::string from = plainGlslType(quotedAfter(message, "from "));
        const std::string to = plainGlslType(quotedAfter(message, "' to "));
        return fmt::format("cannot convert {} to {}{}", from, to, conversionFix(from, to));
    }
    if (message.starts_with("wrong operand types") && message.find("left-hand") != std::string::npos)
        return operandsError(word, message);
    if (message == "redefinition")
        return fmt::format(
            "'{}' is declared twice: leave out the type to assign to it, or choose another name", word);
    constexpr std::string_view restated[][2] = {
        {"boolean expression expected",
         "a condition must be a bool: compare, as in a != 0, and write == rather than ="},
        {"(can't modify a const)", "a const cannot be changed: remove 'const' from its declaration"},
        {"(can't modify a uniform)", "a uniform is read-only: copy it to a variable of your own"},
        {"scalar integer expression required",
         "an index must be an int or a uint: write int(value), or choose a component, as in id.x"},
        {"not enough data provided for construction",
         "the constructor has too few numbers: give one for each component, or one for all"},
        {"array size must be a constant",
         "an array's size must be a constant: use a number, a const or a #define"},
        {"unexpected ELSE", "this 'else' has no 'if'; is there a ';' too many, or a pair of braces missing?"},
        {"unexpected ')', expecting '('",
         "expected '(' after a type: GLSL converts with float(x), not (float)x"}};
    for (const auto& [found, plain] : restated)
        if (message.find(found) != std::string::npos)
            return std::string(plain);
    if (message == "vector swizzle selection out of range")
        return fmt::format("the value has too few components for '.{}'", word);
    return "";
}

std::string explainGlslCall(const std::string& function, const std::string& text, int line,
                            const GlslangLog& logOf) {
    constexpr std::size_t mostArguments = 8;
    const Tokens tokens = tokenize(text);
    const auto offset = [&](std::size_t token) {
        return static_cast<std::size_t>(tokens[token].text.data() - text.data());
    };
    const Names forms = acceptedForms(function, text, tokens);
    // glslang gives the line on which the call ends.
    std::vector<std::size_t> calls;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i)
        if (tokens[i] == function && tokens[i + 1] == "(")
            if (const std::size_t close = closingBracket(tokens, i + 1);
                close < tokens.size() && tokens[close].line == line)
                calls.push_back(i + 1);
    Names given;
    for (std::size_t i = calls.size() == 1 ? calls[0] + 1 : tokens.size(), begin = i;
         i < tokens.size() && given.size() < mostArguments; ++i) {
        if (tokens[i] == "(" || tokens[i] == "[") {
            i = closingBracket(tokens, i);
        } else if (tokens[i] == "," || tokens[i] == ")") {
            if (i > begin && !forms.empty())
                given.push_back(typeOfArgument(text, offset(begin), offset(i), logOf));
            begin = i + 1;
            if (tokens[i] == ")")
                break;
        }
    }
    if (forms.empty())
        return "";
    const std::string accepted = join(forms, " or ");
    return fmt::format("'{}' cannot take {}; write {}{}", function,
                       calls.size() == 1 ? "(" + join(given, ", ") + ")" : "these arguments", accepted,
                       accepted.find("(T ") != std::string::npos ? ", where T is one scalar or vector type"
                                                                 : "");
}

void addClangNote(std::string& message, const std::string& note, Language language) {
    constexpr std::string_view lead = "not viable";
    if (const std::size_t at = note.find(lead);
        at != std::string::npos && message.starts_with("no matching") && !contains(message, ':'))
        message += plainClangError(note.substr(at + lead.size()), language);
}

std::string plainClangError(std::string message, Language language) {
    for (const char* noise : {"__private ", "__private", "_cl_"})
        message = replaceAll(message, noise, "");
    message = replaceAll(message, "const __cuda_builtin_", "");
    for (const char* lead : {"undeclared identifier ", "unknown type name "})
        if (const std::string hint = foreignNameHint(quotedAfter(message, lead), language); !hint.empty())
            return message.substr(0, message.find(';')) + hint;
    if (const std::string type = quotedAfter(message, "unexpected type name ");
        !type.empty() && language == Language::OpenCl && isDigit(type.back()))
        return fmt::format("OpenCL writes a vector as ({0})(a, b, ...), with brackets around {0}", type);
    if (message.starts_with("no viable conversion") && message.find("Idx_t'") != std::string::npos)
        return "choose a component of the index, as in threadIdx.x";
    if (message.starts_with("invalid operands to binary expression") &&
        message.find("float'") != std::string::npos)
        return message + "; % and ^ need integers, so for floats write fmod or pow";
    return message;
}

} // namespace gpulab
