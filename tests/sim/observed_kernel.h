#pragma once

#include "compiler/glsl/glslang_check.h"
#include "sim/check/sanitizer.h"
#include "support/glsl_text.h"

#include <gmock/gmock.h>

namespace gpulab::sim {

/// A kernel with its memory. Line 1 is the text's first line after the opening newline.
class ObservedKernel {
public:
    ObservedKernel(std::string_view text, Uint3 groupSize, Uint3 groups = {1, 1, 1}) {
        MappedSource code{"k.comp"};
        code.append(fmt::format("#version 450\n#extension GL_KHR_shader_subgroup_basic : enable\n"
                                "layout(local_size_x = {}, local_size_y = {}) in;\n"
                                "#define me gl_LocalInvocationIndex\n#define group gl_WorkGroupID.x\n"
                                "#define id gl_GlobalInvocationID.x\n",
                                groupSize[0], groupSize[1]));
        code.append(text.substr(text.starts_with('\n') ? 1 : 0), {"k.comp", 1});
        const StageSource glsl = test::glslOf(code);
        const GlslCheck check = checkGlsl(glsl, KeepSpirv::Yes);
        if (hasErrors(check.diagnostics))
            throw Error(Fault::Kernel, check.diagnostics);
        source = glsl.code;
        kernel = decodeKernel(check.spirv, source);
        dispatch.groups = groups;
        for (const MemoryObject& object : kernel.objects)
            if (object.space == Space::Buffer)
                buffer(object.name, 4096);
    }
    ObservedKernel(std::string_view text, std::uint32_t threads, std::uint32_t groups = 1)
        : ObservedKernel(text, Uint3{threads, 1, 1}, Uint3{groups, 1, 1}) {}

    /// Binds a block to so many zeros.
    std::vector<std::uint32_t>& buffer(const std::string& block, std::size_t words) {
        std::vector<std::uint32_t>& data = memory[block];
        data.assign(words, 0);
        dispatch.buffers[block] = {reinterpret_cast<char*>(data.data()), words * 4};
        return data;
    }
    void image(const std::string& name, int width, int height) {
        std::vector<std::uint32_t>& data = memory[name];
        data.assign(static_cast<std::size_t>(width) * height, 0);
        dispatch.images[name] = {{reinterpret_cast<char*>(data.data()), data.size() * 4},
                                 findTextureFormat("rgba8"),
                                 width,
                                 height};
    }

    Subject subject() const { return {kernel, source, dispatch, "pass", {}, {}, records}; }
    SanitizerReport sanitized(const SanitizeOptions& options = {}) const {
        SanitizerReport report;
        sanitize(subject(), report, options);
        return report;
    }

    MappedSource source;
    Kernel kernel;
    Dispatch dispatch;
    RecordMemory* records = nullptr;
    std::map<std::string, std::vector<std::uint32_t>> memory;
};

} // namespace gpulab::sim
