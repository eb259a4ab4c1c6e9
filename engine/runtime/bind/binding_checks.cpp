#include "runtime/bind/binding_checks.h"

#include "runtime/bind/layout_comparison.h"

namespace gpulab {
namespace {

/// What a kernel reads from a texture: F32, I32 or U32.
Scalar sampledType(Scalar stored) {
    return !isInteger(stored) ? Scalar::F32 : isSigned(stored) ? Scalar::I32 : Scalar::U32;
}

std::string causeOf(LayoutMismatch mismatch, const BufferUse& use, const Shape& held) {
    if (isUnorm(held.element.scalar))
        return "Its channels are stored as integers: take them as uchar or ushort vectors, or use an image";
    switch (mismatch) {
    case LayoutMismatch::Sign: return "One is signed and the other is not";
    case LayoutMismatch::PartElement: return "Its bytes are no whole number of those";
    case LayoutMismatch::Padding: return "So the kernel meets padding, or skips numbers";
    case LayoutMismatch::Bits: return "The kernel reads the bits, not the values";
    case LayoutMismatch::FloatWidth: return "Numbers of another width are not converted";
    default: break;
    }
    const bool structs = use.shape.element.kind == Layout::Kind::Struct;
    if (use.language == Language::OpenCl)
        return structs ? "Make the two agree: in OpenCL C a float3 takes 16 bytes, and nothing shares them"
                       : "Make the two agree";
    if (use.language == Language::Cuda)
        return structs
                   ? "Make the two agree"
                   : "Make the two agree. In CUDA a float3 takes 12 bytes, which needs a \"struct\" buffer";
    if (use.language == Language::Hlsl)
        return "Make the two agree: in HLSL a buffer's float3 takes 12 bytes, which needs a \"struct\" "
               "buffer, and each element of a cbuffer's array takes 16";
    return structs ? "Make the two agree, in the order of matrices too"
                   : "Declare the block with layout(std430)";
}

Diagnostics anError(const Location& where, std::string message) {
    return {{Severity::Error, where, std::move(message)}};
}

/// The declaration that suits a texture.
std::string typeFor(const ResourceDesc& desc, bool sampled, bool hlsl) {
    const Scalar scalar = sampledType(desc.format->scalar);
    const char* kind = suffixOf(desc.shape.kind);
    if (hlsl)
        return fmt::format("{}Texture{}<{}{}>", sampled ? "" : "RW", kind, toString(scalar),
                           desc.format->channels > 1 ? std::to_string(desc.format->channels) : "");
    return fmt::format("{}{}{}",
                       scalar == Scalar::F32   ? ""
                       : scalar == Scalar::I32 ? "i"
                                               : "u",
                       sampled ? "sampler" : "image", kind);
}

} // namespace

Diagnostics checkBuffer(const BufferUse& use, const Resource& resource) {
    const LayoutMismatch mismatch = compareLayouts(use.shape, resource.shape());
    if (mismatch == LayoutMismatch::None)
        return {};
    const std::string format = resource.isTexture() ? fmt::format(" ({})", resource.desc().typeName()) : "";
    return {{mismatch >= LayoutMismatch::FloatWidth ? Severity::Error : Severity::Warning, use.where,
             fmt::format("{0}{1} holds {2}, and here '{3}' is {4}. {5}. If you mean it, add \"reinterpret\": "
                         "\"{0}\" to the pass",
                         resource.name(), format, describeLayout(resource.shape()), use.name,
                         describeLayout(use.shape), causeOf(mismatch, use, resource.shape()))}};
}

Diagnostics checkTexture(const ImageInfo& info, const Resource& resource, const Kernel& kernel,
                         const Location& where) {
    const TextureFormat& format = *resource.desc().format;
    if (info.scalar != sampledType(format.scalar) || info.kind != resource.shape().kind ||
        (info.shadow && !format.depth))
        return anError(where, fmt::format("{} is {}, so declare '{}' as {}", resource.name(),
                                          resource.desc().describe(), kernel.userName(info.name),
                                          typeFor(resource.desc(), info.sampled, kernel.isHlsl())));
    if (!info.sampled && format.depth)
        return anError(where, fmt::format("{} is a depth texture; read it through a {}", resource.name(),
                                          kernel.isHlsl() ? "Texture2D" : "sampler2D"));
    if (!info.format.empty() && info.format != format.name)
        return anError(where, fmt::format("'{}' is declared as {}, but {} is {}", info.name, info.format,
                                          resource.name(), format.name));
    return {};
}

Diagnostics checkImageCall(const std::string& function, const Resource& resource, const Location& where) {
    const Scalar scalar = sampledType(resource.desc().format->scalar);
    const std::string fitting = fmt::format("{}_image{}", function.substr(0, function.find('_')),
                                            scalar == Scalar::F32   ? "f"
                                            : scalar == Scalar::I32 ? "i"
                                                                    : "ui");
    if (function == fitting || (scalar == Scalar::F32 && function.ends_with('h')))
        return {};
    return anError(where, fmt::format("{} is {}, for which {} has no defined result; use {}", resource.name(),
                                      resource.desc().describe(), function, fitting));
}

Diagnostics checkTargets(const Kernel& kernel, const std::vector<Resource*>& targets, bool blends,
                         const std::string& pass, const Location& passWhere) {
    Diagnostics found;
    const auto add = [&](Severity severity, const Location& where, const std::string& message) {
        found.push_back({severity, where, fmt::format("in pass '{}', {}", pass, message)});
    };
    std::vector<bool> served(targets.size());
    for (const PipelineVariable& output : kernel.pipeline->outputs)
        for (int location = output.location; location < output.location + output.length; ++location) {
            const Location where = kernel.stages.back().code.locateName(output.name);
            const std::string name = output.name.starts_with("gpulab_")
                                         ? "the colour"
                                         : fmt::format("the output '{}'", output.name);
            if (location >= std::ssize(targets)) {
                add(Severity::Warning, where,
                    fmt::format("{} at location {} has no \"target\", so it is dropped", name, location));
                break;
            }
            const Resource& target = *targets[location];
            const TextureFormat& format = *target.desc().format;
            const std::string sides =
                fmt::format("{} is {}, and {} is {}", name, vectorLayout(output.scalar, output.rows).typeName,
                            target.name(), format.name);
            const std::string fitting = vectorLayout(sampledType(format.scalar), format.channels).typeName;
            served[location] = true;
            if (output.scalar != sampledType(format.scalar))
                add(Severity::Error, where,
                    fmt::format("{}, which has no defined result; it takes {}", sides, fitting));
            else if (output.rows < format.channels)
                add(Severity::Warning, where,
                    fmt::format("{}, so the other channels are undefined; declare it as {}", sides, fitting));
        }
    for (std::size_t i = 0; i < targets.size(); ++i) {
        if (blends && isInteger(targets[i]->desc().format->scalar))
            add(Severity::Error, passWhere,
                fmt::format(
                    "{} is {}, and integers cannot be blended; use a float format, or atomics on an image",
                    targets[i]->name(), targets[i]->desc().typeName()));
        // A shader with no outputs at all works through its depth or its stores.
        if (!served[i] && !kernel.pipeline->outputs.empty())
            add(Severity::Warning, passWhere,
                fmt::format("no output has location {}, so what {} gets is undefined", i,
                            targets[i]->name()));
    }
    return found;
}

void refuseUnbindable(const Kernel& kernel) {
    for (const PipelineVariable& texture : kernel.pipeline->textures) {
        const std::string& name = texture.name;
        // It would silently keep texture unit 0.
        if (contains(name, '.'))
            failKernel(
                kernel.locate(name),
                fmt::format(
                    "'{}' is a texture inside a struct, which cannot bind by name; declare it by itself",
                    name));
        if (const ImageInfo* image = findNamed(kernel.reflection.images, name); image && !image->kind)
            failKernel(kernel.locate(name),
                       fmt::format("'{}' is a buffer, rectangle or multisampled texture; gpulab has 1D, 2D, "
                                   "3D and cube textures, and their arrays",
                                   name));
    }
}

} // namespace gpulab
