#include "runtime/passes/binding_checks.h"

namespace gpulab {
namespace {

/// What a kernel reads from a texture: F32, I32 or U32.
Scalar sampledType(Scalar stored) {
    return !isInteger(stored) ? Scalar::F32 : isSigned(stored) ? Scalar::I32 : Scalar::U32;
}

/// Reading a buffer through another type is allowed, since tuned kernels do it, but these two ways of
/// doing so are nearly always mistakes.
std::string mismatch(const Shape& declared, const Resource& resource) {
    const Layout& ours = declared.element;
    const Layout& theirs = resource.shape().element;
    if (ours.kind == Layout::Kind::Struct || theirs.kind == Layout::Kind::Struct)
        return "";
    if (ours.typeName == theirs.typeName && ours.size != theirs.size && declared.count != 1)
        return fmt::format(
            "here each {} takes {} bytes, but in {} it takes {}; declare the block with layout(std430)",
            ours.typeName, ours.size, resource.name(), theirs.size);
    if (isInteger(ours.scalar) != isInteger(theirs.scalar))
        return fmt::format("{} holds {}, and this block reads its bits as {}", resource.name(),
                           theirs.typeName, ours.typeName);
    return "";
}

/// A ByteAddressBuffer is words, whatever they mean. A structured buffer has no padding.
std::string hlslMismatch(const Shape& declared, const Resource& resource) {
    const Layout& ours = declared.element;
    const Layout& theirs = resource.shape().element;
    if (ours.kind == Layout::Kind::Scalar && ours.scalar == Scalar::U32)
        return "";
    if (packedSize(ours) == packedSize(theirs) && ours.size != theirs.size && declared.count != 1)
        return fmt::format(
            "here each {} takes {} bytes, but in {} it takes {}; make that a \"struct\" buffer",
            ours.typeName, ours.size, resource.name(), theirs.size);
    return mismatch(declared, resource);
}

/// The declaration that suits a texture.
std::string typeFor(const Form& form, bool sampled, bool hlsl) {
    const Scalar scalar = sampledType(form.format->scalar);
    const char* array = form.layered ? "Array" : "";
    if (hlsl)
        return fmt::format("{}Texture2D{}<{}{}>", sampled ? "" : "RW", array, toString(scalar),
                           form.format->channels > 1 ? std::to_string(form.format->channels) : "");
    return fmt::format("{}{}2D{}",
                       scalar == Scalar::F32   ? ""
                       : scalar == Scalar::I32 ? "i"
                                               : "u",
                       sampled ? "sampler" : "image", array);
}

} // namespace

std::string blockWarning(const BlockInfo& info, const Resource& resource, const Kernel& kernel) {
    return (kernel.isHlsl() ? hlslMismatch : mismatch)(info.shape(), resource);
}

void checkTexture(const ImageInfo& info, const Resource& resource, const Kernel& kernel,
                  const Location& where) {
    const TextureFormat& format = *resource.form().format;
    const Scalar scalar = sampledType(format.scalar);
    if (!info.is2d)
        failKernel(where, fmt::format("'{}' must be a 2D texture or a 2D array; gpulab has no other kinds",
                                      info.name));
    if (info.scalar != scalar || info.layered != resource.form().layered)
        failKernel(where, fmt::format("{} is {}, so declare '{}' as {}", resource.name(),
                                      resource.form().describe(), kernel.userName(info.name),
                                      typeFor(resource.form(), info.sampled, kernel.isHlsl())));
    if (!info.sampled && format.depth)
        failKernel(where, fmt::format("{} is a depth texture; read it through a {}", resource.name(),
                                      kernel.isHlsl() ? "Texture2D" : "sampler2D"));
    if (!info.format.empty() && info.format != format.name)
        failKernel(where, fmt::format("'{}' is declared as {}, but {} is {}", info.name, info.format,
                                      resource.name(), format.name));
}

} // namespace gpulab
