#pragma once

#include "base/json.h"
#include "base/sources.h"
#include "lesson/new_lesson.h"

/// Shadertoy shaders of several passes. Each source is read into a Toy, which then becomes a lesson.
namespace gpulab {

class KernelCompiler;

struct Toy {
    struct Channel {
        enum class Kind { Nothing, Pass, Keyboard, Picture, Noise, Sound, Cube, Volume };

        Kind kind = Kind::Nothing;
        std::string source; ///< A pass's file, or what the author calls the media.
        Location where;
        Names files; ///< Empty for media that is not on disk.
        bool linear = true;
        bool mipmaps = false;
        bool repeats = false;
        bool mirrors = false;
        bool flips = true;
    };
    struct Pass {
        std::string name;
        std::string file;
        bool isCube = false;
        std::map<std::string, Channel> channels; ///< By the name of the uniform.
        std::string vertex; ///< Draws one triangle. Without it, the pass fills its target.
    };

    std::string title;
    std::string common;
    std::vector<Pass> passes; ///< In the order that they run, which ends with the image.
    Json params = Json::object();
    Diagnostics notes;
};

/// The lesson.json, with the Toy's own paths. Adds a note for each stand-in.
Json lessonOf(Toy& toy);
/// The shipped files that stand in for media.
Names standInFiles();

bool isToyExport(const Json& json);
/// Gives `sources` each tab, as `FILE#TAB.glsl`, or with `plainNames` as `TAB.glsl` beside the export.
Toy readToyExport(const Json& json, Sources& sources, bool plainNames = false);
/// The export as a lesson with a file for each tab. Nothing if `file` is no export.
std::optional<LessonDraft> draftOfToyExport(const std::string& file, Diagnostics& notes);

/// Whether a kernel file is one tab among others, has directives of VS Code's extension, or samples a cube.
bool isToyFile(const std::string& file, Sources& sources, KernelCompiler& compiler,
               const std::map<std::string, std::string>& defines);
Toy readToyFiles(const std::string& file, Sources& sources, KernelCompiler& compiler,
                 const std::map<std::string, std::string>& defines);

} // namespace gpulab
