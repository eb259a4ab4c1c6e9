#include "kernel/glslang_check.h"

#include "kernel/compiler_log.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

namespace gpulab {

GlslCheck checkGlsl(const GlslSource& source) {
    [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
    const EShLanguage language = source.stage == Stage::Compute  ? EShLangCompute
                                 : source.stage == Stage::Vertex ? EShLangVertex
                                                                 : EShLangFragment;
    glslang::TShader shader(language);
    const char* text = source.code.text.c_str();
    shader.setStrings(&text, 1);
    // OpenGL semantics allow loose uniforms; subgroup operations need SPIR-V 1.3.
    shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientOpenGL, 100);
    shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);

    GlslCheck check;
    const bool parsed = shader.parse(GetDefaultResources(), 450, false, EShMsgSpvRules);
    check.diagnostics = parseGlslangLog(shader.getInfoLog(), source.code);
    glslang::TProgram program;
    program.addShader(&shader);
    const bool linked = parsed && program.link(EShMsgSpvRules) && program.mapIO();
    if (parsed)
        addUnique(check.diagnostics, parseGlslangLog(program.getInfoLog(), source.code));
    if (!linked) {
        if (!hasErrors(check.diagnostics))
            check.diagnostics.push_back({Severity::Error, {source.code.file}, "the kernel does not compile"});
        return check;
    }

    std::vector<std::uint32_t> spirv;
    glslang::GlslangToSpv(*program.getIntermediate(language), spirv);
    check.reflection = reflectSpirv(spirv);
    return check;
}

} // namespace gpulab
