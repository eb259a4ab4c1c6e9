#include "kernel/glsl_source.h"

#include "base/files.h"
#include "kernel/complexity.h"
#include "kernel/es_profile.h"
#include "kernel/lexer.h"
#include "kernel/shadertoy.h"

namespace gpulab {
namespace {

Diagnostics judgeEsVersion(const GlslSource& source, int version, const Location& where) {
    const bool drawsOnly = source.stage == Stage::Vertex || source.stage == Stage::Fragment;
    if (source.es && version == 310)
        return {};
    if (source.es && version == 300 && drawsOnly)
        return {{Severity::Warning, where,
                 "this is checked as '#version 310 es', which allows more than 300 es"}};
    return {{Severity::Error, where,
             source.es && version < 310
                 ? fmt::format("a {} shader needs '#version 310 es'", toString(source.stage))
                 : fmt::format("the es31 profile takes '#version 310 es', not '#version {}{}'", version,
                               source.es ? " es" : "")}};
}

/// Takes the `#version` out of the text, and gives the one to use.
std::string takeVersion(MappedSource& code, int newestVersion, GlslSource& source) {
    bool& es = source.es;
    es = source.profile == Profile::Es31;
    const Tokens tokens = tokenize(code.text);
    std::vector<Splice> removals;
    int version = 0;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (directiveAt(tokens, i) != "version" || tokens[i + 2].kind != Token::Kind::Number)
            continue;
        const bool hasProfile = i + 3 < tokens.size() && tokens[i + 3].directive == tokens[i].directive;
        const Token& last = tokens[i + (hasProfile ? 3 : 2)];
        if (last.line != tokens[i].line)
            continue;
        if (removals.empty()) {
            version = static_cast<int>(std::min(parseNumber(tokens[i + 2].text).value_or(0), 999.0));
            es = last == "es";
            if (source.profile == Profile::Es31)
                source.versionErrors =
                    judgeEsVersion(source, version, code.locate(last.line, tokens[i + 2].text));
        }
        removals.push_back({tokens[i].offset, last.end() - tokens[i].offset});
    }
    code.text = applySplices(code.text, removals);
    // Older versions lack the storage blocks that the loop guard needs.
    return es ? fmt::format("#version {} es", std::max(version, 310))
              : fmt::format("#version {} core", std::clamp(version, 450, newestVersion));
}

/// Raising the version takes away the names that older fragment shaders use. Gives what to declare for them.
std::string renameOldNames(MappedSource& code) {
    std::vector<Splice> splices;
    bool hasOutput = false;
    // The new names are as long as the old, so that columns stay right.
    for (const Token& token : tokenize(code.text)) {
        hasOutput |= token == "gl_FragColor";
        for (const auto& [old, current] :
             {std::pair{"gl_FragColor", "gpulab_pixel"}, {"texture2D", "texture  "}, {"varying", "in     "}})
            if (token == old)
                splices.push_back({token.offset, token.text.size(), current});
    }
    code.text = applySplices(code.text, splices);
    return hasOutput ? "\nlayout(location = 0) out highp vec4 gpulab_pixel;" : "";
}

/// SPIR-V has no `gl_DepthRange`, so glslang lacks it. gpulab leaves the range at 0 to 1, and a constant can
/// stand in. Gives what to declare for that.
std::string replaceDepthRange(MappedSource& code) {
    if (code.text.find("gl_DepthRange") == std::string::npos)
        return "";
    // A capital first letter keeps the columns right.
    for (const Token& token : tokenize(code.text))
        if (token == "gl_DepthRange" || token == "gl_DepthRangeParameters")
            code.text[token.offset] = 'G';
    return "\nstruct Gl_DepthRangeParameters { highp float near, far, diff; };\n"
           "const Gl_DepthRangeParameters Gl_DepthRange = Gl_DepthRangeParameters(0.0, 1.0, 1.0);";
}

/// Binding is by name, so Vulkan's `set = N` can go. Spaces take its place.
void dropDescriptorSets(MappedSource& code) {
    const Tokens tokens = tokenize(code.text);
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::size_t close =
            tokens[i] == "layout" && tokens[i + 1] == "(" ? closingBracket(tokens, i + 1) : 0;
        for (std::size_t j = i + 2; j + 2 < close && close < tokens.size(); ++j) {
            if (tokens[j] != "set" || tokens[j + 1] != "=" || (j + 3 != close && tokens[j + 3] != ","))
                continue;
            // With it goes a comma, or the whole qualifier if that leaves nothing.
            const bool opens = j == i + 2;
            const std::size_t first = !opens ? j - 1 : j + 3 == close ? i : j;
            for (std::size_t k = first; k <= j + (opens ? 3 : 2); ++k)
                std::fill_n(&code.text[tokens[k].offset], tokens[k].text.size(), ' ');
        }
    }
}

} // namespace

const char* toString(Stage stage) {
    constexpr const char* names[] = {"compute", "vertex", "fragment", "geometry"};
    return names[static_cast<int>(stage)];
}

const Names& profileNames() {
    static const Names names{"gl45", "es31"};
    return names;
}

const char* toString(Profile profile) {
    return profileNames()[static_cast<std::size_t>(profile)].c_str();
}

Profile parseProfile(std::string_view name, const Location& where) {
    const Names& names = profileNames();
    if (!contains(names, name))
        failInput(where, fmt::format("there is no profile '{}'{}", name, suggestion(name, names)));
    return static_cast<Profile>(std::find(names.begin(), names.end(), name) - names.begin());
}

Stage stageOf(const MappedSource& expanded) {
    const std::string extension = extensionOf(expanded.file);
    if (extension == ".glsl")
        return expanded.mentions("local_size_x")   ? Stage::Compute
               : expanded.mentions("max_vertices") ? Stage::Geometry
               : expanded.mentions("gl_Position")  ? Stage::Vertex
                                                   : Stage::Fragment;
    for (const Stage stage : {Stage::Compute, Stage::Vertex, Stage::Geometry, Stage::Fragment})
        if (extension == fmt::format(".{:.4}", toString(stage)))
            return stage;
    failInput({expanded.file}, "a GLSL kernel's name must end in .comp, .vert, .geom, .frag or .glsl");
}

void insertDeclarations(MappedSource& code, std::string_view guard, std::string_view declarations) {
    const Tokens tokens = tokenize(code.text);
    std::vector<int> lines;
    int depth = 0;
    bool branchServed = false;
    int lastDirectiveLine = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view directive = directiveAt(tokens, i);
        depth += directive.starts_with("if") - (directive == "endif");
        if (isOneOf(directive, {"else", "elif", "endif"}))
            branchServed = false;
        if (tokens[i].directive != 0) {
            // A comment that trails the directive may run on over several lines.
            std::size_t end = code.text.find('\n', tokens[i].end());
            if (code.text.find("/*", tokens[i].end()) < std::min(end, code.text.find("//", tokens[i].end())))
                end = code.text.find("*/", tokens[i].end());
            const std::string_view trail =
                std::string_view(code.text).substr(tokens[i].end(), end - tokens[i].end());
            lastDirectiveLine =
                tokens[i].line + static_cast<int>(std::count(trail.begin(), trail.end(), '\n'));
        } else if (!branchServed) {
            lines.push_back(lastDirectiveLine + 1);
            branchServed = true;
            if (depth <= 0)
                break;
        }
    }
    for (auto line = lines.rbegin(); line != lines.rend(); ++line)
        code.insert(*line, fmt::format("#ifndef {0}\n#define {0}\n{1}\n#endif", guard, declarations));
}

GlslSource prepareGlsl(const MappedSource& expanded, Stage stage, const Defines& defines, int newestVersion,
                       Profile profile) {
    GlslSource source{.stage = stage, .code = {.file = expanded.file}, .profile = profile};
    MappedSource body = expanded;
    source.code.append(takeVersion(body, newestVersion, source));
    dropDescriptorSets(body);
    for (const auto& [name, value] : defines)
        // The weakest device has none of this one's features.
        if (profile != Profile::Es31 || !name.starts_with("GPULAB_HAS_"))
            source.code.append(fmt::format("#define {} {}", name, replaceAll(value, "\n", " ")));

    const Tokens tokens = tokenize(expanded.text);
    source.shadertoy = stage == Stage::Fragment && isShadertoy(tokens);
    // GL's own default for a block is a packing that differs between drivers.
    std::string declarations = "layout(std430) buffer;\nlayout(std140) uniform;";
    if (profile == Profile::Es31)
        declarations += imitateEsDevice(body);
    if (source.es && source.shadertoy)
        declarations += "\nprecision highp float;\nprecision highp int;";
    if (stage == Stage::Fragment) {
        declarations += shadertoyUniforms(tokens, source.code);
        declarations += renameOldNames(body);
    }
    declarations += replaceDepthRange(body);
    if (source.shadertoy)
        appendShadertoy(source.code, std::move(body));
    else
        source.code.append(body);
    insertDeclarations(source.code, "GPULAB_DEFAULTS", declarations);
    checkComplexity(source);
    return source;
}

GlslSource withGroupOffset(GlslSource source) {
    std::vector<Splice> splices;
    for (const Token& token : tokenize(source.code.text)) {
        const auto replace = [&](std::string text) {
            splices.push_back({token.offset, token.text.size(), std::move(text)});
        };
        if (token == "gl_WorkGroupID")
            replace(fmt::format("(gl_WorkGroupID + {})", groupOffsetUniform));
        else if (token == "gl_GlobalInvocationID")
            replace(fmt::format("(gl_GlobalInvocationID + {} * {})", groupOffsetUniform, groupSizeUniform));
        else if (token == "gl_NumWorkGroups")
            replace(groupCountUniform);
    }
    source.code.text = applySplices(source.code.text, splices);
    insertDeclarations(source.code, "GPULAB_GROUP_OFFSET",
                       fmt::format("uniform highp uvec3 {}, {}, {};", groupOffsetUniform, groupCountUniform,
                                   groupSizeUniform));
    return source;
}

} // namespace gpulab
