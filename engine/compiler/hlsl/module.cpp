#include "compiler/hlsl/module.h"

#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/syntax/parser.h"

namespace gpulab::hlsl {

Module::Module(const std::string& path, Sources& sources, const Defines& defines, const Location& namedAt,
               const std::string& prelude) {
    auto program = std::make_shared<Program>();
    Checker(*program).check(parseFile(path, sources, defines, namedAt, prelude));
    program_ = std::move(program);
}

const Diagnostics& Module::warnings() const {
    return program_->warnings;
}

const std::vector<NodeInfo>& Module::nodes() const {
    return program_->nodes;
}

Names Module::kernelNames() const {
    return namesOf(program_->kernels);
}

bool isHlslFile(const std::string& path) {
    return toLower(path).ends_with(".hlsl") || toLower(path).ends_with(".compute");
}

} // namespace gpulab::hlsl
