#pragma once

#include "base/sources.h"

#include <array>

/// Starting a lesson. Neither way overwrites a file, and one that fails leaves nothing behind.
namespace gpulab {

struct LessonTemplate {
    const char* name; ///< Its folder in assets/templates.
    const char* label;
};
constexpr std::array<LessonTemplate, 7> lessonTemplates{{{"glsl", "GLSL compute kernel"},
                                                         {"fragment", "Fragment shader"},
                                                         {"hlsl", "HLSL compute kernel"},
                                                         {"opencl", "OpenCL kernel"},
                                                         {"cuda", "CUDA kernel"},
                                                         {"graph", "Work graph"},
                                                         {"empty", "Empty pipeline"}}};

/// Returns the files that it wrote, relative to the folder.
Names newLesson(const std::string& folder, const std::string& templateName);

/// A lesson that was made up for a bare kernel or an import.
struct LessonDraft {
    std::string json;
    Names files; ///< The kernels, and then their includes.
    Sources::Unsaved unsaved;
    Names includeFolders;
    std::string text; ///< For its README.
};
Names saveAsLesson(const std::string& folder, const LessonDraft& draft);

} // namespace gpulab
