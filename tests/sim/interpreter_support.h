#pragma once

#include "compiler/glsl/glslang_check.h"
#include "sim/dispatch.h"
#include "sim/observer.h"
#include "support/glsl_text.h"

#include <gmock/gmock.h>

namespace gpulab::test {

inline sim::Kernel compileKernel(const MappedSource& code) {
    const StageSource source = glslOf(code);
    const GlslCheck check = checkGlsl(source, KeepSpirv::Yes);
    if (hasErrors(check.diagnostics))
        throw Error(Fault::Kernel, check.diagnostics);
    return sim::decodeKernel(check.spirv, source.code);
}

/// The text is the file `k.comp`, from line 1. It needs no `#version`.
inline sim::Kernel compileKernel(const std::string& text) {
    MappedSource code{.file = "k.comp"};
    code.append(text, {"k.comp", 1});
    return compileKernel(code);
}

/// A kernel with the buffer `v` and the thread index `t`. The body starts on line 1.
inline std::string kernelAround(int threads, const std::string& declarations, const std::string& body) {
    return fmt::format("layout(local_size_x = {}) in; buffer B {{ uint v[]; }}; {} void main() {{ "
                       "uint t = gl_LocalInvocationIndex; {} }}",
                       threads, declarations, body);
}

template <class T>
std::span<char> bytesOf(std::vector<T>& values) {
    return {reinterpret_cast<char*>(values.data()), values.size() * sizeof(T)};
}

/// Runs the kernel to its end with `values` as the block `B`, and returns them.
template <class T>
std::vector<T> simulated(const std::string& text, std::vector<T> values, sim::Dispatch dispatch = {}) {
    dispatch.buffers["B"] = bytesOf(values);
    const sim::Outcome outcome = sim::simulate(compileKernel(text), dispatch);
    EXPECT_EQ(outcome.ending, sim::Ending::Finished) << outcome.message;
    return values;
}

} // namespace gpulab::test
