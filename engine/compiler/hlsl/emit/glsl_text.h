#pragma once

#include "base/text.h"

/// Small pieces of GLSL syntax.
namespace gpulab::hlsl::emit {

/// In brackets, unless it is safe beside any operator as it is.
std::string tight(const std::string& text);
std::string callText(const std::string& function, const Names& arguments);
/// A name or a number, which costs nothing to repeat.
bool isAtom(std::string_view text);
/// `base + offset` for unsigned numbers. An empty base is 0.
std::string plus(const std::string& base, std::size_t offset);
/// Such as `.xz`.
std::string swizzleText(const std::vector<int>& components);
/// The swizzle for the first components of a `vec4`.
std::string firstComponents(int count);

} // namespace gpulab::hlsl::emit
