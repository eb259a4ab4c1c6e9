#pragma once

#include "compiler/shader.h"

#include <functional>

namespace gpulab {

/// What a front end needs to know of the device that will run a shader.
struct Capabilities {
    Defines macros;
    int glslVersion = 450;
    CompilerLog compiler; ///< The driver's own, which tells about its macros. Without one, glslang does.
    std::function<bool()> flushesDenormals = [] { return false; };
    bool runsNativeCode = false; ///< OpenCL on a CPU.
    int cudaArchitecture = 0;    ///< Such as 90, if the device wants PTX.
};

struct CompileRequest {
    struct File {
        std::string path;
        Location namedAt;
        std::optional<Stage> stage; ///< Without one, the file tells.
    };
    std::vector<File> files; ///< Several only for the stages of a draw, in their order.
    std::string entry;       ///< In HLSL and CUDA; empty for the default.
    Location entryNamedAt;
    Defines defines;
    Profile profile = Profile::Gl45;
    /// The format of the texture behind a name; "" if there is none.
    std::function<std::string(const std::string& name)> formatOf = [](auto&&) { return ""; };
    bool forSanitizer = false;
    std::string prelude; ///< A file that is read before each of `files`.
    LessonFacts lesson;
};

/// One language's way from files to a Shader. It serves one load, in which files do not change.
class FrontEnd {
public:
    virtual ~FrontEnd() = default;
    /// Throws the mistakes that no device could overrule.
    virtual Shader compile(const CompileRequest& request, const Capabilities& device) = 0;
};

} // namespace gpulab
