#pragma once

namespace gpulab {

enum class Language { Glsl, Hlsl, OpenCl, Cuda };

inline const char* nameOf(Language language) {
    constexpr const char* names[] = {"GLSL", "HLSL", "OpenCL", "CUDA"};
    return names[static_cast<int>(language)];
}

/// Such a kernel is a C function with arguments and pointers, and gets its group size at launch.
inline bool isCFamily(Language language) {
    return language == Language::OpenCl || language == Language::Cuda;
}

} // namespace gpulab
