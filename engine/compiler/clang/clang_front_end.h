#pragma once

#include "compiler/front_end.h"
#include "compiler/recent.h"

namespace gpulab {

/// What clang made of one text with one list of flags.
struct ClangOutput {
    std::shared_ptr<const ir::Module> module;
    std::string ptx;
    Diagnostics notes;
};
using ClangCache = Recent<ClangOutput>;

/// CUDA, and OpenCL C for the simulator. Host code in the file is checked, and never run.
class ClangFrontEnd final : public FrontEnd {
public:
    ClangFrontEnd(Sources& sources, ClangCache& cache) : sources_(sources), cache_(cache) {}

    Shader compile(const CompileRequest& request, const Capabilities& device) override;

private:
    Sources& sources_;
    ClangCache& cache_;
};

} // namespace gpulab
