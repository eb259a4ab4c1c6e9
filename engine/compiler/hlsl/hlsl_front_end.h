#pragma once

#include "compiler/glsl/glsl_front_end.h"
#include "compiler/hlsl/generated_glsl.h"
#include "compiler/hlsl/module.h"
#include "compiler/hlsl/unity.h"

namespace gpulab {

/// The text that a driver gets for a kernel that is no node.
StageSource kernelSource(const hlsl::Translation& translation);

/// It parses a file once for each set of defines, and each kernel or node becomes GLSL.
class HlslFrontEnd final : public FrontEnd {
public:
    HlslFrontEnd(Sources& sources, GlslAnalyser& analyser, Diagnostics& warnings)
        : sources_(sources), analyser_(analyser), warnings_(warnings) {}

    Shader compile(const CompileRequest& request, const Capabilities& device) override;

    const hlsl::Module& module(const CompileRequest& request, const Capabilities& device);
    /// In a Unity file, those that its pragmas list.
    Names kernelNames(const CompileRequest& request, const Capabilities& device);
    /// Puts a node's translation into a whole kernel.
    using Wrapper = std::function<StageSource(const hlsl::Translation&)>;
    Shader compileNode(const CompileRequest& request, const Capabilities& device, std::size_t node,
                       const Wrapper& wrap);

    std::vector<GeneratedGlsl> generated; ///< All that was translated, even if it was then refused.

private:
    hlsl::UnityPragmas pragmasOf(const CompileRequest& request);
    Shader finish(const CompileRequest& request, const Capabilities& device, const std::string& name,
                  std::optional<Location> where,
                  const std::function<hlsl::Translation(const hlsl::Target&)>& translate,
                  const Wrapper& wrap);

    Sources& sources_;
    GlslAnalyser& analyser_;
    Diagnostics& warnings_;
    std::map<std::pair<std::string, Defines>, hlsl::Module> modules_;
};

} // namespace gpulab
