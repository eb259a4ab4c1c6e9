#pragma once

#include "base/sources.h"

#include <array>

/// Starting a lesson. Neither way overwrites a file, and one that fails leaves nothing behind.
namespace gpulab {

struct LessonTemplate {
    const char* name; ///< Its folder in assets/templates.
    const char* label;
};
constexpr std::array<LessonTemplate, 6> lessonTemplates{{{"glsl", "GLSL compute kernel"},
                                                         {"fragment", "Fragment shader"},
                                                         {"hlsl", "HLSL compute kernel"},
                                                         {"opencl", "OpenCL kernel"},
                                                         {"cuda", "CUDA kernel"},
                                                         {"graph", "Work graph"}}};

/// Returns the files that it wrote, relative to the folder.
Names newLesson(const std::string& folder, const std::string& templateName);

/// Makes a lesson of a bare kernel. `json` is from `writeBareLesson`, and `files` are the kernel and its
/// includes.
Names saveAsLesson(const std::string& folder, const std::string& json, const Names& files,
                   const Sources::Unsaved& unsaved = {});

} // namespace gpulab
