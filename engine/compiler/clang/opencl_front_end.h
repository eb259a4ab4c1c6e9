#pragma once

#include "compiler/front_end.h"

namespace gpulab {

/// Preprocesses OpenCL C. Only a driver can check and reflect it.
class OpenClFrontEnd final : public FrontEnd {
public:
    OpenClFrontEnd(Sources& sources, Diagnostics& warnings) : sources_(sources), warnings_(warnings) {}
    Shader compile(const CompileRequest& request, const Capabilities& device) override;

private:
    Sources& sources_;
    Diagnostics& warnings_;
};

} // namespace gpulab
