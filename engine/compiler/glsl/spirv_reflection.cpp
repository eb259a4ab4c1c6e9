#include "base/diagnostic.h"
#include "base/limits.h"
#include "compiler/glsl/spirv_access.h"
#include "compiler/reflection.h"

#include <spirv_cross_c.h>

#include <memory>
#include <span>
#include <utility>

namespace gpulab {
namespace {

Scalar scalarOf(spvc_basetype type) {
    switch (type) {
    case SPVC_BASETYPE_BOOLEAN: return Scalar::Bool;
    case SPVC_BASETYPE_INT8: return Scalar::I8;
    case SPVC_BASETYPE_UINT8: return Scalar::U8;
    case SPVC_BASETYPE_INT16: return Scalar::I16;
    case SPVC_BASETYPE_FP16: return Scalar::F16;
    case SPVC_BASETYPE_UINT16: return Scalar::U16;
    case SPVC_BASETYPE_INT32: return Scalar::I32;
    case SPVC_BASETYPE_INT64: return Scalar::I64;
    case SPVC_BASETYPE_UINT64: return Scalar::U64;
    case SPVC_BASETYPE_FP32: return Scalar::F32;
    case SPVC_BASETYPE_FP64: return Scalar::F64;
    default: return Scalar::U32;
    }
}

std::string formatName(SpvImageFormat format) {
    // In the order of SPIR-V's Image Format enumeration.
    static const Names names =
        split(",rgba32f,rgba16f,r32f,rgba8,rgba8_snorm,rg32f,rg16f,r11f_g11f_b10f,r16f,rgba16,rgb10_a2,rg16,"
              "rg8,r16,r8,rgba16_snorm,rg16_snorm,rg8_snorm,r16_snorm,r8_snorm,rgba32i,rgba16i,rgba8i,r32i,"
              "rg32i,rg16i,rg8i,r16i,r8i,rgba32ui,rgba16ui,rgba8ui,r32ui,rgb10_a2ui,rg32ui,rg16ui,rg8ui,"
              "r16ui,r8ui",
              ',');
    return static_cast<std::size_t>(format) < names.size() ? names[format] : "";
}

class Reflector {
public:
    explicit Reflector(const std::vector<std::uint32_t>& spirv) : access_(findAccesses(spirv)) {
        spvc_context context = nullptr;
        spvc_context_create(&context);
        context_.reset(context);
        spvc_parsed_ir parsed = nullptr;
        if (spvc_context_parse_spirv(context, spirv.data(), spirv.size(), &parsed) ||
            spvc_context_create_compiler(context, SPVC_BACKEND_NONE, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                         &compiler_) ||
            spvc_compiler_create_shader_resources(compiler_, &resources_))
            failKernel({}, fmt::format("cannot reflect the kernel: {}",
                                       spvc_context_get_last_error_string(context)));
    }

    Reflection run() const {
        Reflection reflection{.subgroups = access_.subgroups};
        for (unsigned axis = 0; axis < 3; ++axis)
            reflection.groupSize[axis] = spvc_compiler_get_execution_mode_argument_by_index(
                compiler_, SpvExecutionModeLocalSize, axis);
        for (const auto kind : {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER})
            for (const auto& block : list(kind))
                for (const std::string& index : indicesOf(block))
                    reflection.blocks.push_back({nameOf(block.base_type_id) + index, nameOf(block.id) + index,
                                                 kind == SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
                                                 layoutOf(block.base_type_id, {}), accessOf(block.id)});
        for (const auto kind : {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE})
            for (const auto& image : list(kind))
                for (const std::string& index : indicesOf(image))
                    reflection.images.emplace_back(imageInfo(image, kind == SPVC_RESOURCE_TYPE_SAMPLED_IMAGE))
                        .name += index;
        reflection.inputs = variables(SPVC_RESOURCE_TYPE_STAGE_INPUT);
        reflection.outputs = variables(SPVC_RESOURCE_TYPE_STAGE_OUTPUT);
        // SPIRV-Cross lists no loose uniforms.
        for (const auto& [variable, typeId] : access_.uniformTypes) {
            const spvc_basetype base = spvc_type_get_basetype(type(typeId));
            if (base != SPVC_BASETYPE_IMAGE && base != SPVC_BASETYPE_SAMPLED_IMAGE)
                reflection.uniforms.push_back({nameOf(variable), layoutOf(typeId, {}).typeName});
        }
        return reflection;
    }

private:
    struct MatrixPacking {
        std::size_t stride = 0;
        bool rowMajor = false;
    };

    std::span<const spvc_reflected_resource> list(spvc_resource_type kind) const {
        const spvc_reflected_resource* first = nullptr;
        std::size_t count = 0;
        spvc_resources_get_resource_list_for_type(resources_, kind, &first, &count);
        return {first, count};
    }

    spvc_type type(spvc_type_id id) const { return spvc_compiler_get_type_handle(compiler_, id); }
    std::string nameOf(SpvId id) const { return spvc_compiler_get_name(compiler_, id); }

    Access accessOf(SpvId variable) const {
        const auto found = access_.variables.find(variable);
        return found == access_.variables.end() ? Access{false, false} : found->second;
    }

    /// `[0]`, `[1]` and so on for an array, and else one empty text.
    Names indicesOf(const spvc_reflected_resource& resource) const {
        const spvc_type handle = type(resource.type_id);
        Names indices{""};
        for (unsigned axis = spvc_type_get_num_array_dimensions(handle); axis-- > 0;)
            for (const std::string& outer : std::exchange(indices, {}))
                for (unsigned i = 0; i < spvc_type_get_array_dimension(handle, axis) &&
                                     indices.size() < limits::lessonEntries;
                     ++i)
                    indices.push_back(fmt::format("{}[{}]", outer, i));
        return indices;
    }

    ImageInfo imageInfo(const spvc_reflected_resource& image, bool sampled) const {
        const spvc_type handle = type(image.base_type_id);
        const SpvDim dimension = spvc_type_get_image_dimension(handle);
        const std::string suffix = fmt::format(
            "{}{}{}", dimension <= SpvDimCube ? std::array{"1D", "2D", "3D", "Cube"}.at(dimension) : "",
            spvc_type_get_image_multisampled(handle) ? "MS" : "",
            spvc_type_get_image_arrayed(handle) ? "Array" : "");
        return {image.name,
                sampled,
                kindWithSuffix(suffix),
                scalarOf(spvc_type_get_basetype(type(spvc_type_get_image_sampled_type(handle)))),
                formatName(spvc_type_get_image_storage_format(handle)),
                sampled ? Access{true, false} : accessOf(image.id),
                spvc_type_get_image_is_depth(handle) != 0};
    }

    std::vector<VariableInfo> variables(spvc_resource_type kind) const {
        std::vector<VariableInfo> found;
        for (const auto& variable : list(kind))
            found.push_back({variable.name, layoutOf(variable.base_type_id, {}).typeName,
                             static_cast<int>(spvc_compiler_get_decoration(compiler_, variable.id,
                                                                           SpvDecorationLocation))});
        return found;
    }

    Layout layoutOf(spvc_type_id id, MatrixPacking packing) const {
        const spvc_type handle = type(id);
        if (const unsigned dimensions = spvc_type_get_num_array_dimensions(handle))
            return arrayLayout(layoutOf(access_.arrayElements.at(id), packing),
                               spvc_type_get_array_dimension(handle, dimensions - 1),
                               spvc_compiler_get_decoration(compiler_, id, SpvDecorationArrayStride));
        if (spvc_type_get_basetype(handle) == SPVC_BASETYPE_STRUCT)
            return structLayout(id);
        const Scalar scalar = scalarOf(spvc_type_get_basetype(handle));
        const int rows = static_cast<int>(spvc_type_get_vector_size(handle));
        const int columns = static_cast<int>(spvc_type_get_columns(handle));
        return columns == 1 ? vectorLayout(scalar, rows)
                            : matrixLayout(scalar, columns, rows, packing.stride, packing.rowMajor);
    }

    Layout structLayout(spvc_type_id id) const {
        Layout layout{.kind = Layout::Kind::Struct, .typeName = nameOf(id), .size = 0};
        const spvc_type handle = type(id);
        for (unsigned i = 0; i < spvc_type_get_num_member_types(handle); ++i) {
            // The general query for a member's decoration only tells whether a matrix stride is there.
            unsigned matrixStride = 0;
            if (spvc_compiler_has_member_decoration(compiler_, id, i, SpvDecorationMatrixStride))
                spvc_compiler_type_struct_member_matrix_stride(compiler_, handle, i, &matrixStride);
            const MatrixPacking packing{matrixStride, spvc_compiler_has_member_decoration(
                                                          compiler_, id, i, SpvDecorationRowMajor) != 0};
            Layout& member =
                layout.children.emplace_back(layoutOf(spvc_type_get_member_type(handle, i), packing));
            member.name = spvc_compiler_get_member_name(compiler_, id, i);
            member.offset = spvc_compiler_get_member_decoration(compiler_, id, i, SpvDecorationOffset);
            layout.size = std::max(layout.size, member.offset + member.size);
        }
        return layout;
    }

    SpirvAccesses access_;
    std::unique_ptr<spvc_context_s, void (*)(spvc_context)> context_{nullptr, spvc_context_destroy};
    spvc_compiler compiler_ = nullptr;
    spvc_resources resources_ = nullptr;
};

} // namespace

Reflection reflectSpirv(const std::vector<std::uint32_t>& spirv) {
    return Reflector(spirv).run();
}

} // namespace gpulab
