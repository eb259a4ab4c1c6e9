#include "compiler/glsl/glsl_source.h"

#include "base/files.h"
#include "compiler/glsl/atomic_counters.h"
#include "compiler/glsl/es_profile.h"
#include "compiler/glsl/glslang_setup.h"
#include "compiler/glsl/shadertoy.h"
#include "compiler/glsl/specialization.h"
#include "compiler/glsl/vulkan_syntax.h"
#include "compiler/source/complexity.h"
#include "compiler/source/lexer.h"
#include "compiler/source/preprocess/preprocessor.h"

namespace gpulab {
namespace {

Diagnostics judgeEsVersion(const StageSource& source, int version, const Location& where) {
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
std::string takeVersion(MappedSource& code, int newestVersion, StageSource& source) {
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
                addUnique(source.problems,
                          judgeEsVersion(source, version, code.locate(last.line, tokens[i + 2].text)));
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

Stage stageOf(const MappedSource& code) {
    const std::string extension = extensionOf(code.file);
    if (extension == ".glsl")
        return code.mentions("local_size_x") || code.mentions("local_size_x_id") ? Stage::Compute
               : code.mentions("max_vertices")                                   ? Stage::Geometry
               : code.mentions("gl_Position")                                    ? Stage::Vertex
                                                                                 : Stage::Fragment;
    for (const Stage stage : {Stage::Compute, Stage::Vertex, Stage::Geometry, Stage::Fragment})
        if (extension == fmt::format(".{:.4}", toString(stage)))
            return stage;
    failInput({code.file}, "a GLSL kernel's name must end in .comp, .vert, .geom, .frag or .glsl");
}

pp::Dialect dialectOf(const GlslTarget& target) {
    const bool weakest = target.profile == Profile::Es31;
    pp::Dialect dialect{pp::Language::Glsl, target.defines};
    dialect.strict = weakest;
    dialect.prelude = target.prelude;
    // The weakest device has none of this one's features.
    std::erase_if(dialect.defines,
                  [&](const auto& each) { return weakest && each.first.starts_with("GPULAB_HAS_"); });
    dialect.mayBePredefined = [weakest](std::string_view name) {
        return (name.starts_with("GL_") || name == "__VERSION__") && !(weakest && isAbsentExtension(name));
    };
    dialect.compile = [&target, weakest](const std::string& version, const std::string& text) {
        MappedSource asked;
        asked.append(version);
        StageSource settled{.profile = target.profile};
        const std::string whole = takeVersion(asked, target.newestVersion, settled) + "\n" + text;
        return target.driver && !weakest ? target.driver(whole) : glslangLog(whole);
    };
    return dialect;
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

void insertDeclarations(MappedSource& code, std::string_view declarations) {
    int line = 1;
    for (std::string_view rest = code.text; !rest.empty(); ++line) {
        const std::string_view first = trim(rest.substr(0, rest.find('\n')));
        if (!first.empty() && first[0] != '#')
            break;
        rest.remove_prefix(rest.find('\n') + 1);
    }
    code.insert(line, declarations);
}

StageSource loadGlsl(const std::string& path, Sources& sources, const GlslTarget& target,
                     const Location& namedAt) {
    const Profile profile = target.profile;
    StageSource source{.profile = profile};
    MappedSource body = pp::preprocessToText(path, sources, dialectOf(target), source.problems, namedAt);
    checkNesting(body);
    const Stage stage = source.stage = target.stage ? *target.stage : stageOf(body);
    source.code.file = body.file;
    source.code.append(takeVersion(body, target.newestVersion, source));
    source.constants = specialise(body, target.lesson);
    lowerVulkanSyntax(body, target.lesson);
    // A profile's limits on counters in the other stages are 0, which must still be found.
    if (profile != Profile::Es31 || stage == Stage::Compute)
        lowerAtomicCounters(body, source.code);

    const std::string asWritten = body.text;
    const Tokens tokens = tokenize(asWritten);
    source.shadertoy = stage == Stage::Fragment && isShadertoy(tokens);
    // GL's own default for a block is a packing that differs between drivers.
    std::string declarations = "layout(std430) buffer;\nlayout(std140) uniform;";
    if (profile == Profile::Es31)
        declarations += imitateEsDevice(body);
    if (source.es && source.shadertoy)
        declarations += "\nprecision highp float;\nprecision highp int;";
    if (stage == Stage::Fragment) {
        declarations += shadertoyUniforms(tokens, source.code, target.lesson);
        declarations += renameOldNames(body);
    }
    declarations += replaceDepthRange(body);
    if (source.shadertoy)
        appendShadertoy(source.code, std::move(body), target.defines.contains("GPULAB_OPAQUE"));
    else
        source.code.append(body);
    insertDeclarations(source.code, declarations);
    return source;
}

StageSource withGroupOffset(StageSource source) {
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
    insertDeclarations(source.code, fmt::format("uniform highp uvec3 {}, {}, {};", groupOffsetUniform,
                                                groupCountUniform, groupSizeUniform));
    return source;
}

} // namespace gpulab
