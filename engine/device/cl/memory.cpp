#include "device/cl/memory.h"

#include <algorithm>
#include <bit>

namespace gpulab::cl {
namespace {

constexpr std::array<std::size_t, 3> origin{};

cl_channel_type channelType(Scalar scalar) {
    switch (scalar) {
    case Scalar::Unorm8: return CL_UNORM_INT8;
    case Scalar::Unorm16: return CL_UNORM_INT16;
    case Scalar::U8: return CL_UNSIGNED_INT8;
    case Scalar::U16: return CL_UNSIGNED_INT16;
    case Scalar::U32: return CL_UNSIGNED_INT32;
    case Scalar::I8: return CL_SIGNED_INT8;
    case Scalar::I16: return CL_SIGNED_INT16;
    case Scalar::I32: return CL_SIGNED_INT32;
    default: return CL_FLOAT;
    }
}

cl_image_format formatOf(const Shape& shape) {
    const int channels = channelsOf(shape);
    return {static_cast<cl_channel_order>(channels == 1   ? CL_R
                                          : channels == 2 ? CL_RG
                                                          : CL_RGBA),
            channelType(shape.element.scalar)};
}

/// The texels that both have.
std::array<std::size_t, 3> regionOf(const Shape& a, const Shape& b) {
    const auto least = [](int first, int second) {
        return static_cast<std::size_t>(std::min(first, second));
    };
    if (a.kind == TextureKind::LineArray)
        return {least(a.width, b.width), least(a.layers, b.layers), 1};
    return {least(a.width, b.width), least(a.height, b.height), least(a.layers, b.layers)};
}

constexpr std::ptrdiff_t marginBytes = 4096;
/// As a float it is so small that adding anything changes it.
constexpr char untouched = '\xa5';

} // namespace

bool hasImagesOf(const Device& device, const Shape& shape) {
    std::vector<cl_image_format> formats(1024);
    cl_uint count = 0;
    api().clGetSupportedImageFormats(device.context(), CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
                                     formats.size(), formats.data(), &count);
    const cl_image_format wanted = formatOf(shape);
    return std::ranges::any_of(formats, [&](const cl_image_format& each) {
        return each.image_channel_order == wanted.image_channel_order &&
               each.image_channel_data_type == wanted.image_channel_data_type;
    });
}

Memory::Memory(Device& device, const ResourceDesc& desc, std::string label)
    : gpulab::Memory(desc), device_(device), label_(std::move(label)) {
    const bool image = desc.format != nullptr;
    cl_int status = CL_SUCCESS;
    // PoCL aborts if it finds no memory later on, but reports it if it has to look now.
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (device.info().software ? CL_MEM_ALLOC_HOST_PTR : 0);
    if (image) {
        const cl_image_format format = formatOf(desc.shape);
        cl_image_desc description{};
        constexpr std::array<cl_mem_object_type, 5> types{CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                                          CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                                          CL_MEM_OBJECT_IMAGE3D};
        description.image_type =
            isCube(desc.shape.kind) ? types[1] : types.at(static_cast<std::size_t>(desc.shape.kind));
        description.image_depth = desc.shape.layers;
        description.image_width = desc.shape.width;
        description.image_height = desc.shape.height;
        description.image_array_size = desc.shape.layers;
        memory_.reset(api().clCreateImage(device.context(), flags, &format, &description, nullptr, &status));
    } else if (device.info().software) {
        std::size_t room = size() + 3 * marginBytes;
        host_ = std::make_unique_for_overwrite<char[]>(room);
        void* aligned = host_.get() + marginBytes;
        start_ = static_cast<char*>(std::align(marginBytes, 0, aligned, room));
        std::fill_n(start_ - marginBytes, marginBytes, untouched);
        std::fill_n(start_ + size(), marginBytes, untouched);
        memory_.reset(api().clCreateBuffer(device.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size(),
                                           start_, &status));
    } else {
        const std::size_t bytes = (size() + 15) / 16 * 16;
        memory_.reset(api().clCreateBuffer(device.context(), flags, bytes, nullptr, &status));
    }
    // Drivers find the memory at its first use. That must come while a failure can still refuse the build.
    const std::array<char, 16> zeros{};
    constexpr std::array<std::size_t, 3> texel{1, 1, 1};
    if (status == CL_SUCCESS)
        status = image ? api().clEnqueueWriteImage(device.queue(), get(), CL_TRUE, origin.data(),
                                                   texel.data(), 0, 0, zeros.data(), 0, nullptr, nullptr)
                       : api().clEnqueueWriteBuffer(device.queue(), get(), CL_TRUE, 0, 1, zeros.data(), 0,
                                                    nullptr, nullptr);
    check(status, "making " + label_);
}

Memory::~Memory() {
    if (host_)
        api().clFinish(device_.queue());
}

std::optional<std::ptrdiff_t> Memory::takeStrayWrite() {
    static const std::string clean(marginBytes, untouched);
    std::optional<std::ptrdiff_t> offset;
    for (const std::ptrdiff_t first : {-marginBytes, static_cast<std::ptrdiff_t>(size())}) {
        if (!host_ || std::string_view(start_ + first, marginBytes) == clean)
            continue;
        const std::string_view margin(start_ + first, marginBytes);
        offset = first + static_cast<std::ptrdiff_t>(first < 0 ? margin.find_last_not_of(untouched)
                                                               : margin.find_first_not_of(untouched));
        clean.copy(start_ + first, marginBytes);
    }
    return offset;
}

void Memory::upload(std::string_view bytes, std::size_t offset) {
    device_.submit("writing " + label_, [&](cl_event* event) {
        return desc().format ? api().clEnqueueWriteImage(device_.queue(), get(), CL_TRUE, origin.data(),
                                                         regionOf(desc().shape, desc().shape).data(), 0, 0,
                                                         bytes.data(), 0, nullptr, event)
                             : api().clEnqueueWriteBuffer(device_.queue(), get(), CL_TRUE, offset,
                                                          bytes.size(), bytes.data(), 0, nullptr, event);
    });
}

void Memory::download(char* bytes, std::size_t offset, std::size_t size) const {
    device_.submit("reading " + label_, [&](cl_event* event) {
        return desc().format ? api().clEnqueueReadImage(device_.queue(), get(), CL_TRUE, origin.data(),
                                                        regionOf(desc().shape, desc().shape).data(), 0, 0,
                                                        bytes, 0, nullptr, event)
                             : api().clEnqueueReadBuffer(device_.queue(), get(), CL_TRUE, offset, size, bytes,
                                                         0, nullptr, event);
    });
}

void Memory::clear(const std::string& element) {
    const bool zero = element.find_first_not_of('\0') == std::string::npos;
    const std::string pattern = zero ? std::string(size() % 4 == 0 ? 4 : 1, '\0') : element;
    if (desc().format || (!zero && desc().shape.header) || !std::has_single_bit(pattern.size()) ||
        pattern.size() > 128)
        return gpulab::Memory::clear(element);
    device_.submit("clearing " + label_, [&](cl_event* event) {
        return api().clEnqueueFillBuffer(device_.queue(), get(), pattern.data(), pattern.size(), 0, size(), 0,
                                         nullptr, event);
    });
}

void Memory::copyFrom(const gpulab::Memory& other) {
    cl_mem from = static_cast<const Memory&>(other).get();
    device_.submit("copying " + label_, [&](cl_event* event) {
        return desc().format
                   ? api().clEnqueueCopyImage(device_.queue(), from, get(), origin.data(), origin.data(),
                                              regionOf(desc().shape, other.desc().shape).data(), 0, nullptr,
                                              event)
                   : api().clEnqueueCopyBuffer(device_.queue(), from, get(), 0, 0,
                                               std::min(size(), other.size()), 0, nullptr, event);
    });
}

} // namespace gpulab::cl
