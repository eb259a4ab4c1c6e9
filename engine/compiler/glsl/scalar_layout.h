#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Vulkan's scalar layout, which glslang refuses for OpenGL. The SPIR-V is laid out anew instead.
namespace gpulab {

/// Stands where `scalar` did. A driver reads it as std430, which is right for most blocks.
constexpr const char* scalarLayoutMark = "std430/*scalar*/";

/// The text for glslang, which then keeps these blocks' types apart from those of std430 blocks.
std::string withScalarAsStd140(const std::string& code);
/// Takes that text and its SPIR-V. True if std430 would put anything elsewhere.
bool applyScalarLayout(std::vector<std::uint32_t>& spirv, const std::string& code);

} // namespace gpulab
