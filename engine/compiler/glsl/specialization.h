#pragma once

#include "compiler/glsl/glsl_source.h"

namespace gpulab {

/// Makes Vulkan's specialization constants plain ones, with the lesson's values where it has any. A group
/// size whose `local_size_x_id` no constant has goes by the name `local_size_x`.
std::vector<SpecializationConstant> specialise(MappedSource& code, const LessonFacts& lesson);

} // namespace gpulab
