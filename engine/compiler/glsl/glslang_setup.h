#pragma once

#include "compiler/glsl/glsl_source.h"

#include <glslang/Public/ShaderLang.h>

namespace gpulab {

EShLanguage glslangStage(Stage stage);

/// glslang works in the memory of the shader that it last saw, so only one may live at a time.
void setUpGlslang(glslang::TShader& shader, const char* const& text);

/// The messages for a fragment shader.
std::string glslangLog(const std::string& code);

} // namespace gpulab
