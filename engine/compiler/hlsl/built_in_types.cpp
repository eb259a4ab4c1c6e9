#include "compiler/hlsl/built_in_types.h"

#include <array>

namespace gpulab::hlsl {
namespace {

struct ScalarName {
    std::string_view name;
    Base base;
    bool alias = false;
};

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
    {"half", Base::Half, true},
    {"min16float", Base::Half, true},
    {"min10float", Base::Half, true},
    {"min16int", Base::Int16, true},
    {"min12int", Base::Int16, true},
    {"min16uint", Base::Uint16, true},
    {"float16_t", Base::Half},
    {"int16_t", Base::Int16},
    {"uint16_t", Base::Uint16},
});

using enum ObjectName::Element;
constexpr auto objects = std::to_array<ObjectName>({
    {"Buffer", Object::Buffer, false, Float4ByDefault},
    {"RWBuffer", Object::Buffer, true, Float4ByDefault},
    {"StructuredBuffer", Object::StructuredBuffer, false, Required},
    {"RWStructuredBuffer", Object::StructuredBuffer, true, Required},
    {"ByteAddressBuffer", Object::ByteAddressBuffer},
    {"RWByteAddressBuffer", Object::ByteAddressBuffer, true},
    {"Texture1D", Object::Texture, false, Float4ByDefault, TextureKind::Line},
    {"RWTexture1D", Object::Texture, true, Float4ByDefault, TextureKind::Line},
    {"Texture1DArray", Object::Texture, false, Float4ByDefault, TextureKind::LineArray},
    {"RWTexture1DArray", Object::Texture, true, Float4ByDefault, TextureKind::LineArray},
    {"Texture2D", Object::Texture, false, Float4ByDefault, TextureKind::Flat},
    {"RWTexture2D", Object::Texture, true, Float4ByDefault, TextureKind::Flat},
    {"Texture2DArray", Object::Texture, false, Float4ByDefault, TextureKind::Array},
    {"RWTexture2DArray", Object::Texture, true, Float4ByDefault, TextureKind::Array},
    {"Texture3D", Object::Texture, false, Float4ByDefault, TextureKind::Volume},
    {"RWTexture3D", Object::Texture, true, Float4ByDefault, TextureKind::Volume},
    {"TextureCube", Object::Texture, false, Float4ByDefault, TextureKind::Cube},
    {"TextureCubeArray", Object::Texture, false, Float4ByDefault, TextureKind::CubeArray},
    {"AppendStructuredBuffer", Object::StructuredBuffer, true, Required},
    {"ConsumeStructuredBuffer", Object::StructuredBuffer, true, Required},
    {"SamplerComparisonState", Object::Sampler},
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

std::optional<NumericName> numericName(std::string_view name, bool has16Bits) {
    for (const ScalarName& scalar : scalars) {
        if (!name.starts_with(scalar.name))
            continue;
        const Base base = scalar.alias && !has16Bits ? widened(scalar.base) : scalar.base;
        const bool alias = scalar.alias && base == widened(base);
        const std::string_view shape = name.substr(scalar.name.size());
        if (shape.empty())
            return NumericName{base, 0, 1, alias};
        if (shape.size() == 1 && isSide(shape[0]))
            return NumericName{base, 0, shape[0] - '0', alias || shape == "1"};
        if (shape.size() == 3 && isSide(shape[0]) && shape[1] == 'x' && isSide(shape[2]))
            return NumericName{base, shape[0] - '0', shape[2] - '0', alias};
    }
    return std::nullopt;
}

bool needs16Bits(std::string_view word) {
    return word.find("16") != std::string_view::npos &&
           (isOneOf(word, {"asfloat16", "asint16", "asuint16"}) ||
            (word.find("16_t") != std::string_view::npos && numericName(word)));
}

const ObjectName* objectName(std::string_view name) {
    return findNamed(objects, name);
}

std::string_view missingFeature(std::string_view name) {
    if (isOneOf(name, {"Texture2DMS", "Texture2DMSArray", "RWTexture2DMS", "RWTexture2DMSArray",
                       "FeedbackTexture2D", "FeedbackTexture2DArray"}))
        return "multisampled and feedback textures";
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
            names.push_back(fmt::format("{}{}", scalar.name, shape));
    return names;
}

} // namespace gpulab::hlsl
