#include "compiler/hlsl/built_in_types.h"

#include <array>

namespace gpulab::hlsl {
namespace {

struct ScalarName {
    std::string_view name;
    Base base;
    bool alias = false;
    std::string_view refusal;
};

constexpr std::string_view sixteenBits = "16-bit types";
constexpr auto scalars = std::to_array<ScalarName>({
    {"float", Base::Float},
    {"int", Base::Int},
    {"uint", Base::Uint},
    {"bool", Base::Bool},
    {"double", Base::Double},
    {"dword", Base::Uint},
    {"int32_t", Base::Int},
    {"uint32_t", Base::Uint},
    {"int64_t", Base::Int64},
    {"uint64_t", Base::Uint64},
    {"float32_t", Base::Float},
    {"float64_t", Base::Double},
    {"int8_t4_packed", Base::Uint, true},
    {"uint8_t4_packed", Base::Uint, true},
    {"half", Base::Float, true},
    {"min16float", Base::Float, true},
    {"min10float", Base::Float, true},
    {"min16int", Base::Int, true},
    {"min12int", Base::Int, true},
    {"min16uint", Base::Uint, true},
    {"float16_t", Base::Float, false, sixteenBits},
    {"int16_t", Base::Int, false, sixteenBits},
    {"uint16_t", Base::Uint, false, sixteenBits},
});

using enum ObjectName::Element;
constexpr auto objects = std::to_array<ObjectName>({
    {"Buffer", Object::Buffer, false, Float4ByDefault},
    {"RWBuffer", Object::Buffer, true, Float4ByDefault},
    {"StructuredBuffer", Object::StructuredBuffer, false, Required},
    {"RWStructuredBuffer", Object::StructuredBuffer, true, Required},
    {"ByteAddressBuffer", Object::ByteAddressBuffer},
    {"RWByteAddressBuffer", Object::ByteAddressBuffer, true},
    {"Texture2D", Object::Texture2D, false, Float4ByDefault},
    {"RWTexture2D", Object::Texture2D, true, Float4ByDefault},
    {"Texture2DArray", Object::Texture2DArray, false, Float4ByDefault},
    {"RWTexture2DArray", Object::Texture2DArray, true, Float4ByDefault},
    {"SamplerState", Object::Sampler},
    {"sampler", Object::Sampler},
    {"DispatchNodeInputRecord", Object::DispatchNodeInputRecord, false, Required},
    {"RWDispatchNodeInputRecord", Object::DispatchNodeInputRecord, true, Required},
    {"GroupNodeInputRecords", Object::GroupNodeInputRecords, false, Required},
    {"RWGroupNodeInputRecords", Object::GroupNodeInputRecords, true, Required},
    {"ThreadNodeInputRecord", Object::ThreadNodeInputRecord, false, Required},
    {"RWThreadNodeInputRecord", Object::ThreadNodeInputRecord, true, Required},
    {"EmptyNodeInput", Object::EmptyNodeInput},
    {"NodeOutput", Object::NodeOutput, false, Required},
    {"EmptyNodeOutput", Object::NodeOutput},
    {"NodeOutputArray", Object::NodeOutputArray, false, Required},
    {"EmptyNodeOutputArray", Object::NodeOutputArray},
    {"ThreadNodeOutputRecords", Object::ThreadNodeOutputRecords, false, Required},
    {"GroupNodeOutputRecords", Object::GroupNodeOutputRecords, false, Required},
});

bool isSide(char c) {
    return c >= '1' && c <= '4';
}

} // namespace

std::optional<NumericName> numericName(std::string_view name) {
    for (const ScalarName& scalar : scalars) {
        if (!name.starts_with(scalar.name))
            continue;
        const std::string_view shape = name.substr(scalar.name.size());
        if (shape.empty())
            return NumericName{scalar.base, 0, 1, scalar.alias, scalar.refusal};
        if (shape.size() == 1 && isSide(shape[0]))
            return NumericName{scalar.base, 0, shape[0] - '0', scalar.alias || shape == "1", scalar.refusal};
        if (shape.size() == 3 && isSide(shape[0]) && shape[1] == 'x' && isSide(shape[2]))
            return NumericName{scalar.base, shape[0] - '0', shape[2] - '0', scalar.alias, scalar.refusal};
    }
    return std::nullopt;
}

const ObjectName* objectName(std::string_view name) {
    return findNamed(objects, name);
}

std::string_view missingFeature(std::string_view name) {
    if (const auto numeric = numericName(name))
        return numeric->refusal;
    if (isOneOf(name, {"Texture1D", "Texture1DArray", "Texture3D", "TextureCube", "TextureCubeArray",
                       "Texture2DMS", "Texture2DMSArray", "RWTexture1D", "RWTexture1DArray", "RWTexture3D",
                       "RWTexture2DMS", "RWTexture2DMSArray", "FeedbackTexture2D", "FeedbackTexture2DArray"}))
        return "textures other than 2D ones and their arrays";
    if (isOneOf(name, {"AppendStructuredBuffer", "ConsumeStructuredBuffer"}))
        return "buffers with hidden counters";
    if (name == "SamplerComparisonState")
        return "comparison samplers";
    if (isOneOf(name, {"RaytracingAccelerationStructure", "RayQuery", "RayDesc",
                       "BuiltInTriangleIntersectionAttributes"}))
        return "ray tracing";
    if (isOneOf(name, {"ResourceDescriptorHeap", "SamplerDescriptorHeap"}))
        return "descriptor heaps";
    if (name.starts_with("RasterizerOrdered") ||
        isOneOf(name, {"InputPatch", "OutputPatch", "PointStream", "LineStream", "TriangleStream"}))
        return "graphics stages";
    return {};
}

bool isBuiltInType(std::string_view name) {
    return numericName(name) || objectName(name) || !missingFeature(name).empty() ||
           isOneOf(name, {"void", "vector", "matrix", "ConstantBuffer", "TextureBuffer"});
}

Names builtInTypeNames() {
    Names names = namesOf(objects);
    names.insert(names.end(), {"void", "vector", "matrix", "ConstantBuffer"});
    for (const ScalarName& scalar : scalars)
        for (const char* shape : {"", "2", "3", "4", "2x2", "3x3", "4x4"})
            if (scalar.refusal.empty())
                names.push_back(fmt::format("{}{}", scalar.name, shape));
    return names;
}

} // namespace gpulab::hlsl
