#include "compiler/glsl/shadertoy.h"

#include "compiler/glsl/zero_variables.h"

namespace gpulab {
namespace {

struct ShadertoyInput {
    std::string_view name;
    std::string_view declaration;
};

constexpr ShadertoyInput shadertoyInputs[] = {
    {"iResolution", "vec3 iResolution"},
    {"iTime", "float iTime"},
    {"iTimeDelta", "float iTimeDelta"},
    {"iFrameRate", "float iFrameRate"},
    {"iFrame", "int iFrame"},
    {"iMouse", "vec4 iMouse"},
    {"iDate", "vec4 iDate"},
    {"iChannelResolution", "vec3 iChannelResolution[4]"},
    {"iChannelTime", "float iChannelTime[4]"},
    {"iSampleRate", "float iSampleRate"},
};

constexpr std::string_view shadertoyMain = R"(layout(location = 0) out vec4 gpulab_colour;
void main() {{
    gpulab_zero_globals();
    vec4 gpulab_fragment = vec4(0.0, 0.0, 0.0, 1.0);
    {}
    gpulab_colour = vec4(gpulab_fragment.rgb, {});
}})";

constexpr std::string_view imageCall =
    "mainImage(gpulab_fragment, vec2(gl_FragCoord.x, iResolution.y - gl_FragCoord.y));";
/// The faces' directions are those of OpenGL's table of cube map selection.
constexpr std::string_view cubeCall = R"(vec2 gpulab_at = 2.0 * gl_FragCoord.xy / iResolution.xy - 1.0;
    vec3 gpulab_rays[6] = vec3[](vec3(1, -gpulab_at.yx), vec3(-1, -gpulab_at.y, gpulab_at.x),
                                 vec3(gpulab_at.x, 1, gpulab_at.y), vec3(gpulab_at.x, -1, -gpulab_at.y),
                                 vec3(gpulab_at.x, -gpulab_at.y, 1), vec3(-gpulab_at, -1));
    mainCubemap(gpulab_fragment, gl_FragCoord.xy, vec3(0), normalize(gpulab_rays[gpulab_face]));)";

bool definesFunction(const Tokens& tokens, std::string_view name) {
    for (std::size_t i = 1; i < tokens.size(); ++i)
        if (tokens[i] == name && tokens[i - 1] == "void")
            return true;
    return false;
}

/// Whether the file declares the name for itself, outside any function.
bool declaresGlobal(const Tokens& tokens, std::string_view name) {
    int depth = 0;
    bool inUniform = false;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        const Token& before = tokens[i - 1];
        if (before.directive == 0) {
            depth += (before == "{" || before == "(") - (before == "}" || before == ")");
            inUniform = before == "uniform" || (inUniform && !(before == ";" && depth == 0));
        }
        const bool afterType = depth == 0 && before.directive == 0 && before.kind == Token::Kind::Identifier;
        if (tokens[i] == name && (inUniform || afterType))
            return true;
    }
    return false;
}

/// Shadertoy's GLSL is older than these keywords, so its code uses them as names.
void renameNewKeywords(MappedSource& code) {
    const Tokens tokens = tokenize(code.text);
    Names structs;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token == "layout" && tokens[i + 1] == "(") {
            i = closingBracket(tokens, i + 1) + 1;
        } else if (isOneOf(token.text, {"buffer", "shared", "precise", "sample", "patch", "subroutine"})) {
            if (tokens[i - 1] == "struct")
                structs.emplace_back(token.text);
            const bool qualifies = tokens[i + 1].kind == Token::Kind::Identifier;
            // A capital last letter keeps the columns right.
            if (!qualifies || contains(structs, token.text))
                code.text[token.end() - 1] = static_cast<char>(token.text.back() - 'a' + 'A');
        }
    }
}

} // namespace

bool isShadertoy(const Tokens& tokens) {
    return (definesFunction(tokens, "mainImage") || definesFunction(tokens, "mainCubemap")) &&
           !definesFunction(tokens, "main");
}

std::string shadertoyUniforms(const Tokens& tokens, MappedSource& head, const LessonFacts& lesson) {
    const bool oldClock = contains(tokens, "iGlobalTime") && !declaresGlobal(tokens, "iGlobalTime");
    if (oldClock)
        head.append("#define iGlobalTime iTime");
    std::string declarations;
    for (const ShadertoyInput& input : shadertoyInputs) {
        const bool used = contains(tokens, input.name) || (oldClock && input.name == "iTime") ||
                          (input.name == "iResolution" && isShadertoy(tokens));
        if (used && !declaresGlobal(tokens, input.name))
            declarations += fmt::format("\nuniform highp {};", input.declaration);
    }
    // VS Code's extension starts its camera here.
    if (contains(tokens, "iViewMatrix") && !declaresGlobal(tokens, "iViewMatrix"))
        declarations += "\nconst highp mat4 iViewMatrix = mat4(1.0);";
    for (int channel = 0; channel < toyChannels; ++channel)
        if (const std::string name = fmt::format("iChannel{}", channel);
            contains(tokens, name) && !declaresGlobal(tokens, name))
            declarations += fmt::format("\nuniform highp sampler{} {};",
                                        suffixOf(lesson.kindOf(name).value_or(TextureKind::Flat)), name);
    return declarations;
}

void appendShadertoy(MappedSource& code, MappedSource body, bool opaque) {
    renameNewKeywords(body);
    zeroUnsetVariables(body);
    const bool drawsCube = !definesFunction(tokenize(body.text), "mainImage");
    for (const char* derivative : {"dFdy", "dFdyFine", "dFdyCoarse"})
        if (!drawsCube)
            code.append(fmt::format("#define {0}(value) (-{0}(value))", derivative));
    code.append(body);
    if (drawsCube)
        code.append(fmt::format("uniform int {};", cubeFaceUniform));
    code.append(
        fmt::format(shadertoyMain, drawsCube ? cubeCall : imageCall, opaque ? "1.0" : "gpulab_fragment.a"));
}

} // namespace gpulab
