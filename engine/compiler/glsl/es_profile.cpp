#include "compiler/glsl/es_profile.h"

#include "compiler/source/lexer.h"

namespace gpulab {
namespace {

struct StageLimits {
    int inputComponents = 0;
    int outputComponents = 0;
    int uniformComponents = 0;
    int images = 0;
    int atomicCounters = 0;
    int storageBlocks = 0;
};

constexpr StageLimits compute{0, 0, 512, 4, 8, 4};
constexpr StageLimits vertex{0, 64, 1024};
constexpr StageLimits fragment{60, 0, 896};
constexpr StageLimits geometry{64, 64, 1024};

constexpr int maxSamplers = 16;
constexpr int maxUniformBlocks = 12;
constexpr int maxUniformBlockBytes = 16384;
constexpr int maxAttributes = 16;
constexpr int maxDrawBuffers = 4;
constexpr int maxTotalOutputComponents = 1024;
constexpr int maxGroupThreads = 128;
constexpr int maxGroupDepth = 64;
constexpr int maxSharedBytes = 16384;
constexpr int maxTextureUnits = 64;
constexpr int maxImageUnits = 4;
constexpr int maxUniformBindings = 48;
constexpr int maxStorageBindings = 4;
constexpr int maxCounterBindings = 1;

struct Constant {
    std::string_view name;
    int value = 0;
};

constexpr auto constants = std::to_array<Constant>({
    {"gl_MaxGeometryInputComponents", geometry.inputComponents},
    {"gl_MaxGeometryOutputComponents", geometry.outputComponents},
    {"gl_MaxGeometryImageUniforms", geometry.images},
    {"gl_MaxGeometryTextureImageUnits", maxSamplers},
    {"gl_MaxGeometryOutputVertices", esMaxOutputVertices},
    {"gl_MaxGeometryTotalOutputComponents", maxTotalOutputComponents},
    {"gl_MaxGeometryUniformComponents", geometry.uniformComponents},
    {"gl_MaxGeometryAtomicCounters", geometry.atomicCounters},
    {"gl_MaxGeometryAtomicCounterBuffers", 0},
    {"gl_MaxVertexAttribs", maxAttributes},
    {"gl_MaxVertexUniformVectors", vertex.uniformComponents / 4},
    {"gl_MaxVertexOutputVectors", vertex.outputComponents / 4},
    {"gl_MaxVertexTextureImageUnits", maxSamplers},
    {"gl_MaxVertexImageUniforms", vertex.images},
    {"gl_MaxVertexAtomicCounters", vertex.atomicCounters},
    {"gl_MaxVertexAtomicCounterBuffers", 0},
    {"gl_MaxFragmentInputVectors", fragment.inputComponents / 4},
    {"gl_MaxFragmentUniformVectors", fragment.uniformComponents / 4},
    {"gl_MaxFragmentImageUniforms", fragment.images},
    {"gl_MaxFragmentAtomicCounters", fragment.atomicCounters},
    {"gl_MaxFragmentAtomicCounterBuffers", 0},
    {"gl_MaxTextureImageUnits", maxSamplers},
    {"gl_MaxDrawBuffers", maxDrawBuffers},
    {"gl_MaxComputeUniformComponents", compute.uniformComponents},
    {"gl_MaxComputeTextureImageUnits", maxSamplers},
    {"gl_MaxComputeImageUniforms", compute.images},
    {"gl_MaxComputeAtomicCounters", compute.atomicCounters},
    {"gl_MaxComputeAtomicCounterBuffers", maxCounterBindings},
    {"gl_MaxCombinedTextureImageUnits", maxTextureUnits},
    {"gl_MaxCombinedImageUniforms", compute.images},
    {"gl_MaxCombinedShaderOutputResources", 4},
    {"gl_MaxCombinedAtomicCounters", compute.atomicCounters},
    {"gl_MaxCombinedAtomicCounterBuffers", maxCounterBindings},
    {"gl_MaxImageUnits", maxImageUnits},
    {"gl_MaxAtomicCounterBindings", maxCounterBindings},
    {"gl_MaxAtomicCounterBufferSize", 4 * compute.atomicCounters},
    {"gl_MinProgramTexelOffset", -8},
    {"gl_MaxProgramTexelOffset", 7},
});

/// With `{}` for the name. Empty unless it is a built-in constant.
std::string declarationOf(std::string_view name) {
    if (const Constant* constant = findNamed(constants, name))
        return fmt::format("const mediump int {{}} = {};", constant->value);
    if (name == "gl_MaxComputeWorkGroupSize")
        return fmt::format("const highp ivec3 {{}} = ivec3({0}, {0}, {1});", maxGroupThreads, maxGroupDepth);
    return name == "gl_MaxComputeWorkGroupCount" ? "const highp ivec3 {} = ivec3(65535);" : "";
}

class LimitCheck {
public:
    LimitCheck(const StageTree& tree, const MappedSource& code)
        : tree_(tree), stage_(tree.interface.stage), code_(code),
          limits_(std::array{compute, vertex, fragment, geometry}[static_cast<std::size_t>(stage_)]) {}

    Diagnostics run(const Reflection& reflection) {
        checkStorage(reflection);
        if (stage_ == Stage::Compute)
            checkGroup(reflection.groupSize);
        else
            checkVaryings();
        return std::move(errors_);
    }

private:
    void fail(const Location& where, std::string message) {
        errors_.push_back({Severity::Error, where, std::move(message)});
    }

    /// Blames the entry that takes the sum over the limit, and gives the sum.
    std::int64_t checkSum(const std::vector<Usage>& uses, int limit, std::string_view what) {
        std::int64_t sum = 0;
        const Usage* culprit = nullptr;
        for (const Usage& use : uses)
            if ((sum += use.amount) > limit && !culprit)
                culprit = &use;
        if (limit == 0)
            for (const Usage& use : uses)
                fail(use.where, fmt::format("'{}': {} has no {} in a {} shader", use.name, weakestDevice,
                                            what, toString(stage_)));
        else if (culprit)
            fail(culprit->where,
                 fmt::format("'{}' is over the limit: this {} shader has {} {}, and {} allows {}",
                             culprit->name, toString(stage_), formatCount(sum), what, weakestDevice,
                             formatCount(limit)));
        return sum;
    }

    void checkBound(const std::vector<Usage>& uses, int limit, int bindings, std::string_view what) {
        checkSum(uses, limit, what);
        for (const Usage& use : uses)
            if (limit > 0 && use.lastSlot >= bindings)
                fail(use.where, fmt::format("'{}' takes binding {}, and on {} the last for {} is {}",
                                            use.name, use.lastSlot, weakestDevice, what, bindings - 1));
    }

    void checkStorage(const Reflection& reflection) {
        checkSum(tree_.uniformComponents, limits_.uniformComponents, "uniform components");
        checkBound(tree_.samplers, maxSamplers, maxTextureUnits, "samplers");
        checkBound(tree_.images, limits_.images, maxImageUnits, "images");
        checkBound(tree_.atomicCounters, limits_.atomicCounters, maxCounterBindings, "atomic counters");
        checkBound(tree_.uniformBlocks, maxUniformBlocks, maxUniformBindings, "uniform blocks");
        checkBound(tree_.storageBlocks, limits_.storageBlocks, maxStorageBindings, "storage blocks");
        for (const Usage& use : tree_.uniformBlocks)
            if (const BlockInfo* block = findNamed(reflection.blocks, use.name);
                block && block->layout.size > maxUniformBlockBytes)
                fail(use.where, fmt::format("the uniform block '{}' has {} bytes, and {} allows {}", use.name,
                                            formatCount(block->layout.size), weakestDevice,
                                            formatCount(maxUniformBlockBytes)));
    }

    void checkGroup(const std::array<unsigned, 3>& size) {
        const std::uint64_t threads = std::uint64_t{size[0]} * size[1] * size[2];
        if (threads > maxGroupThreads)
            fail(code_.locateName(code_.mentions("local_size_x") ? "local_size_x" : "local_size_y"),
                 fmt::format("a group has {} threads, and {} allows {}", formatCount(threads), weakestDevice,
                             maxGroupThreads));
        else if (size[2] > maxGroupDepth)
            fail(code_.locateName("local_size_z"),
                 fmt::format("local_size_z is {}, and {} allows {}", size[2], weakestDevice, maxGroupDepth));
        checkSum(tree_.sharedBytes, maxSharedBytes, "bytes of shared memory");
    }

    void checkLocations(const std::vector<Usage>& uses, int limit, std::string_view what) {
        checkSum(uses, limit, what);
        for (const Usage& use : uses)
            if (use.lastSlot >= limit && use.amount <= limit)
                fail(use.where, fmt::format("'{}' takes location {}, and on {} the last for {} is {}",
                                            use.name, use.lastSlot, weakestDevice, what, limit - 1));
    }

    /// Built-ins go first, so that the blame falls on something that the author can shrink.
    std::vector<Usage> componentsOf(const std::vector<InterfaceVariable>& varyings) const {
        std::vector<Usage> uses;
        for (const InterfaceVariable& varying : varyings)
            if (varying.used && !isOneOf(varying.name, {"gl_PrimitiveIDIn", "gl_InvocationID"}))
                uses.insert(varying.builtIn ? uses.begin() : uses.end(),
                            {varying.name, varying.where, varying.components});
        return uses;
    }

    void checkVaryings() {
        const StageInterface& interface = tree_.interface;
        if (stage_ == Stage::Vertex)
            checkLocations(tree_.inputLocations, maxAttributes, "attributes");
        else
            checkSum(componentsOf(interface.inputs), limits_.inputComponents, "input components");
        if (stage_ == Stage::Fragment)
            return checkLocations(tree_.outputLocations, maxDrawBuffers, "colour outputs");

        const std::int64_t each =
            checkSum(componentsOf(interface.outputs), limits_.outputComponents, "output components");
        if (const int vertices = interface.geometry.maxVertices; each * vertices > maxTotalOutputComponents)
            fail(
                code_.locateName("max_vertices"),
                fmt::format("{} vertices of {} components make {} output components in all, and {} allows {}",
                            vertices, each, formatCount(each * vertices), weakestDevice,
                            formatCount(maxTotalOutputComponents)));
        for (const InterfaceVariable& input : interface.inputs)
            if (stage_ == Stage::Geometry && input.typeName.ends_with(']'))
                fail(input.where,
                     fmt::format("'{}' is an array of arrays, which an ES input cannot be: make it "
                                 "a member of an input block",
                                 input.name));
    }

    const StageTree& tree_;
    Stage stage_;
    const MappedSource& code_;
    StageLimits limits_;
    Diagnostics errors_;
};

} // namespace

bool isAbsentExtension(std::string_view name) {
    return name.starts_with("GL_") &&
           std::any_of(name.begin(), name.end(), [](char c) { return c >= 'a' && c <= 'z'; }) &&
           !isOneOf(name, {"GL_es_profile", "GL_OES_geometry_shader", "GL_EXT_geometry_shader",
                           "GL_OES_shader_io_blocks", "GL_EXT_shader_io_blocks"});
}

std::string imitateEsDevice(MappedSource& code) {
    const Tokens tokens = tokenize(code.text);
    std::vector<Splice> splices;
    Names declarations;
    std::size_t layoutEnd = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token == "layout" && i + 1 < tokens.size() && tokens[i + 1] == "(")
            layoutEnd = closingBracket(tokens, i + 1);
        if (token.directive != 0 && isAbsentExtension(token.text)) {
            splices.push_back({token.offset, esAbsentPrefix.size(), std::string(esAbsentPrefix)});
        } else if (i < layoutEnd && isOneOf(token.text, {"shared", "packed"})) {
            // The device may choose these packings, and SPIR-V has neither.
            splices.push_back({token.offset, token.text.size(), "std140"});
        } else if (const std::string pattern = declarationOf(token.text); !pattern.empty()) {
            splices.push_back({token.offset, esConstantPrefix.size(), std::string(esConstantPrefix)});
            const std::string declaration =
                replaceAll(pattern, "{}", fmt::format("{}{}", esConstantPrefix, token.text.substr(3)));
            if (!contains(declarations, declaration))
                declarations.push_back(declaration);
        }
    }
    code.text = applySplices(code.text, splices);
    return declarations.empty() ? "" : "\n" + join(declarations, "\n");
}

Diagnostics checkEsLimits(const StageTree& tree, const Reflection& reflection, const MappedSource& code) {
    return LimitCheck(tree, code).run(reflection);
}

} // namespace gpulab
