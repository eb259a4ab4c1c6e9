#include "lesson/pass_language.h"

#include "base/files.h"

namespace gpulab {
namespace {

bool computesWith(const PassSpec& pass, std::string_view extension) {
    const auto* compute = std::get_if<ComputeSpec>(&pass.kind);
    return compute && extensionOf(compute->file.text) == extension;
}

} // namespace

bool runsKernels(const PassSpec& pass) {
    return std::holds_alternative<ComputeSpec>(pass.kind) || std::holds_alternative<DrawSpec>(pass.kind) ||
           std::holds_alternative<GraphSpec>(pass.kind);
}

bool runsHlsl(const PassSpec& pass) {
    return computesWith(pass, ".hlsl") || computesWith(pass, ".compute") ||
           std::holds_alternative<GraphSpec>(pass.kind);
}

bool runsC(const PassSpec& pass) {
    return runsOpenCl(pass) || computesWith(pass, ".cu");
}

bool runsOpenCl(const PassSpec& pass) {
    return computesWith(pass, ".cl");
}

} // namespace gpulab
