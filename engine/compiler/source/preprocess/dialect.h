#pragma once

#include <functional>
#include <map>
#include <string>

namespace gpulab {

using Defines = std::map<std::string, std::string>;

/// Gives a compiler's messages for a text. It serves to ask about the macros that the compiler itself
/// defines.
using CompilerLog = std::function<std::string(const std::string& text)>;

namespace pp {

enum class Language { Hlsl, Glsl, OpenCl };

/// Where the languages' preprocessors differ.
struct Dialect {
    Language language = Language::Hlsl;
    Defines defines;
    /// Whether the compiler may define a macro of this name. It judges the conditions that use one.
    std::function<bool(std::string_view name)> mayBePredefined;
    /// Gets the `#version` line, if one has come, and then the question.
    std::function<std::string(const std::string& version, const std::string& text)> compile;
    /// As in OpenGL ES, a condition may not take an unknown name for 0.
    bool strict = false;
    std::string prelude; ///< A file that is read first.
};

} // namespace pp
} // namespace gpulab
