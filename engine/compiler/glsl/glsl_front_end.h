#pragma once

#include "compiler/front_end.h"
#include "compiler/recent.h"

namespace gpulab {

/// Has glslang check and reflect preprocessed GLSL. It remembers the answers by the text alone, so lines that
/// have only moved cost nothing.
class GlslAnalyser {
public:
    Shader analyse(std::vector<StageSource> stages);
    /// Forgets old answers. Those that a Shader holds stay.
    void trim();

private:
    Recent<Shader> recent_; ///< Their locations are lines of their own text.
};

class GlslFrontEnd final : public FrontEnd {
public:
    GlslFrontEnd(Sources& sources, GlslAnalyser& analyser) : sources_(sources), analyser_(analyser) {}
    Shader compile(const CompileRequest& request, const Capabilities& device) override;
    /// Only preprocesses.
    std::vector<StageSource> read(const CompileRequest& request, const Capabilities& device);

private:
    Sources& sources_;
    GlslAnalyser& analyser_;
};

} // namespace gpulab
