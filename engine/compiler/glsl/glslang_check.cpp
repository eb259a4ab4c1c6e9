#include "compiler/glsl/glslang_check.h"

#include "compiler/glsl/es_profile.h"
#include "compiler/glsl/geometry_rules.h"
#include "compiler/glsl/glslang_setup.h"
#include "compiler/glsl/scalar_layout.h"
#include "compiler/instrument/print_check.h"
#include "compiler/source/compiler_log.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/SPIRV/GlslangToSpv.h>

namespace gpulab {
namespace {

GlslCheck compile(const StageSource& source, const std::string& text, KeepSpirv keep) {
    const bool strict = source.profile == Profile::Es31;
    glslang::TShader shader(glslangStage(source.stage));
    const char* const code = text.c_str();
    setUpGlslang(shader, code);
    GlslCheck check;
    // The profile lists every misuse, not only the first.
    const auto messages =
        static_cast<EShMessages>(EShMsgSpvRules | (strict ? EShMsgCascadingErrors : EShMsgDefault));
    const bool parsed = shader.parse(GetDefaultResources(), 450, false, messages);
    check.diagnostics = parseGlslangLog(shader.getInfoLog(), source.code, [&](const std::string& changed) {
        glslang::TShader probe(glslangStage(source.stage));
        const char* const probeCode = changed.c_str();
        setUpGlslang(probe, probeCode);
        probe.parse(GetDefaultResources(), 450, false, EShMsgSpvRules);
        return std::string(probe.getInfoLog());
    });
    glslang::TProgram program;
    program.addShader(&shader);
    std::optional<StageTree> tree;
    if (parsed && program.link(static_cast<EShMessages>(EShMsgSpvRules | EShMsgAST)))
        tree = readTree(program.getInfoDebugLog(), source);
    const bool linked = tree && program.mapIO();
    if (parsed)
        addUnique(check.diagnostics, parseGlslangLog(program.getInfoLog(), source.code));
    if (!linked) {
        if (!hasErrors(check.diagnostics))
            check.diagnostics.push_back({Severity::Error, {source.code.file}, "the kernel does not compile"});
        return check;
    }

    std::vector<std::uint32_t> spirv;
    glslang::SpvOptions options;
    options.generateDebugInfo = keep == KeepSpirv::Yes;
    glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), spirv, &options);
    const bool isPacked = applyScalarLayout(spirv, text);
    check.reflection = reflectSpirv(spirv);
    check.reflection->isPacked = isPacked;
    if (strict)
        addUnique(check.diagnostics, checkEsLimits(*tree, *check.reflection, source.code));
    check.interface = std::move(tree->interface);
    if (keep == KeepSpirv::Yes)
        check.spirv = std::move(spirv);
    return check;
}

/// glslang's other errors mostly repeat the broken rules, or follow from them.
void replaceErrors(GlslCheck& check, Diagnostics broken) {
    for (const Diagnostic& each : check.diagnostics) {
        const bool ownLine = std::none_of(broken.begin(), broken.end(), [&](const Diagnostic& rule) {
            return rule.where.file == each.where.file && rule.where.line == each.where.line;
        });
        const bool independent = each.message.find("is read-only") != std::string::npos ||
                                 each.message.starts_with("syntax error") ||
                                 each.message.starts_with("expected ';'");
        if (check.reflection || (ownLine && independent))
            broken.push_back(each);
    }
    check.diagnostics = std::move(broken);
}

} // namespace

GlslCheck checkGlsl(const StageSource& source, KeepSpirv keep) {
    if (hasErrors(source.problems))
        return {source.problems};
    const PrintCheck prints = checkPrints(source);
    if (!prints.errors.empty())
        return {prints.errors};
    // glslang knows NVIDIA's float atomics only as part of the later extension.
    const std::string code = replaceAll(withSilentPrints(source.code.text, prints.names),
                                        "GL_NV_shader_atomic_float ", "GL_EXT_shader_atomic_float ");
    GlslCheck check = compile(source, withScalarAsStd140(code), keep);
    if (source.profile == Profile::Es31 || !check.reflection)
        if (Diagnostics broken = checkGeometryRules(source); !broken.empty())
            replaceErrors(check, std::move(broken));
    check.diagnostics.insert(check.diagnostics.begin(), source.problems.begin(), source.problems.end());
    return hasErrors(check.diagnostics) ? GlslCheck{check.diagnostics} : check;
}

void prepareGlslChecks() {
    glslangLog("#version 450 core\n");
}

} // namespace gpulab
