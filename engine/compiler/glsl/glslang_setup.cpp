#include "compiler/glsl/glslang_setup.h"

#include <glslang/Public/ResourceLimits.h>

#include <array>

namespace gpulab {

// Every shader is made from this function's result, so here is the time to start glslang.
EShLanguage glslangStage(Stage stage) {
    [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
    return std::array{EShLangCompute, EShLangVertex, EShLangFragment,
                      EShLangGeometry}[static_cast<std::size_t>(stage)];
}

void setUpGlslang(glslang::TShader& shader, const char* const& text) {
    shader.setStrings(&text, 1);
    // OpenGL semantics allow loose uniforms; subgroup operations need SPIR-V 1.3.
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientOpenGL, 100);
    shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
}

std::string glslangLog(const std::string& code) {
    glslang::TShader shader(glslangStage(Stage::Fragment));
    const char* const start = code.c_str();
    setUpGlslang(shader, start);
    shader.parse(GetDefaultResources(), 450, false, EShMsgSpvRules);
    return shader.getInfoLog();
}

} // namespace gpulab
