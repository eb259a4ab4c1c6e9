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

constexpr std::ptrdiff_t marginBytes = 4096;
/// As a float it is so small that adding anything changes it.
constexpr char untouched = '\xa5';

} // namespace

bool hasImagesOf(const Queue& queue, const Shape& shape) {
    std::vector<cl_image_format> formats(1024);
    cl_uint count = 0;
    api().clGetSupportedImageFormats(queue.context(), CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
                                     formats.size(), formats.data(), &count);
    const cl_image_format wanted = formatOf(shape);
    return std::ranges::any_of(formats, [&](const cl_image_format& each) {
        return each.image_channel_order == wanted.image_channel_order &&
               each.image_channel_data_type == wanted.image_channel_data_type;
    });
}

Memory::Memory(Queue& queue, Shape shape, bool image, bool layered, std::string label, Margin margin)
    : queue_(&queue), shape_(std::move(shape)), image_(image), label_(std::move(label)) {
    cl_int status = CL_SUCCESS;
    // PoCL aborts if it finds no memory later on, but reports it if it has to look now.
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (queue.info().gpu ? 0 : CL_MEM_ALLOC_HOST_PTR);
    if (image) {
        const cl_image_format format = formatOf(shape_);
        cl_image_desc description{};
        description.image_type = layered ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
        description.image_width = shape_.width;
        description.image_height = shape_.height;
        description.image_array_size = shape_.layers;
        memory_.reset(api().clCreateImage(queue.context(), flags, &format, &description, nullptr, &status));
    } else if (margin == Margin::Yes && !queue.info().gpu) {
        std::size_t room = shape_.bytes() + 3 * marginBytes;
        host_ = std::make_unique_for_overwrite<char[]>(room);
        void* aligned = host_.get() + marginBytes;
        start_ = static_cast<char*>(std::align(marginBytes, 0, aligned, room));
        std::fill_n(start_ - marginBytes, marginBytes, untouched);
        std::fill_n(start_ + shape_.bytes(), marginBytes, untouched);
        memory_.reset(api().clCreateBuffer(queue.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                           shape_.bytes(), start_, &status));
    } else {
        const std::size_t bytes = margin == Margin::No ? shape_.bytes() : (shape_.bytes() + 15) / 16 * 16;
        memory_.reset(api().clCreateBuffer(queue.context(), flags, bytes, nullptr, &status));
    }
    // Drivers find the memory at its first use. That must come while a failure can still refuse the build.
    const std::array<char, 16> zeros{};
    constexpr std::array<std::size_t, 3> texel{1, 1, 1};
    if (status == CL_SUCCESS)
        status = image ? api().clEnqueueWriteImage(queue.get(), get(), CL_TRUE, origin.data(), texel.data(),
                                                   0, 0, zeros.data(), 0, nullptr, nullptr)
                       : api().clEnqueueWriteBuffer(queue.get(), get(), CL_TRUE, 0, 1, zeros.data(), 0,
                                                    nullptr, nullptr);
    check(status, "making " + label_);
}

Memory::~Memory() {
    if (host_)
        api().clFinish(queue_->get());
}

std::optional<std::ptrdiff_t> Memory::takeStrayWrite() {
    static const std::string clean(marginBytes, untouched);
    std::optional<std::ptrdiff_t> offset;
    for (const std::ptrdiff_t first : {-marginBytes, static_cast<std::ptrdiff_t>(shape_.bytes())}) {
        if (!host_ || std::string_view(start_ + first, marginBytes) == clean)
            continue;
        const std::string_view margin(start_ + first, marginBytes);
        offset = first + static_cast<std::ptrdiff_t>(first < 0 ? margin.find_last_not_of(untouched)
                                                               : margin.find_first_not_of(untouched));
        clean.copy(start_ + first, marginBytes);
    }
    return offset;
}

std::array<std::size_t, 3> Memory::extent() const {
    return {static_cast<std::size_t>(shape_.width), static_cast<std::size_t>(shape_.height),
            static_cast<std::size_t>(shape_.layers)};
}

void Memory::upload(const char* bytes) {
    queue_->submit("writing " + label_, [&](cl_event* event) {
        return image_ ? api().clEnqueueWriteImage(queue_->get(), get(), CL_TRUE, origin.data(),
                                                  extent().data(), 0, 0, bytes, 0, nullptr, event)
                      : api().clEnqueueWriteBuffer(queue_->get(), get(), CL_TRUE, 0, shape_.bytes(), bytes, 0,
                                                   nullptr, event);
    });
}

void Memory::download(char* bytes) const {
    if (!image_)
        return download(bytes, 0, shape_.bytes());
    queue_->submit("reading " + label_, [&](cl_event* event) {
        return api().clEnqueueReadImage(queue_->get(), get(), CL_TRUE, origin.data(), extent().data(), 0, 0,
                                        bytes, 0, nullptr, event);
    });
}

void Memory::download(char* bytes, std::size_t offset, std::size_t size) const {
    queue_->submit("reading " + label_, [&](cl_event* event) {
        return api().clEnqueueReadBuffer(queue_->get(), get(), CL_TRUE, offset, size, bytes, 0, nullptr,
                                         event);
    });
}

bool Memory::clear(const std::string& element) {
    const bool zero = element.find_first_not_of('\0') == std::string::npos;
    const std::string pattern = zero ? std::string(shape_.bytes() % 4 == 0 ? 4 : 1, '\0') : element;
    if (image_ || (!zero && shape_.header) || !std::has_single_bit(pattern.size()) || pattern.size() > 128)
        return false;
    queue_->submit("clearing " + label_, [&](cl_event* event) {
        return api().clEnqueueFillBuffer(queue_->get(), get(), pattern.data(), pattern.size(), 0,
                                         shape_.bytes(), 0, nullptr, event);
    });
    return true;
}

void Memory::copyFrom(const Memory& other) {
    queue_->submit("copying " + label_, [&](cl_event* event) {
        return image_ ? api().clEnqueueCopyImage(queue_->get(), other.get(), get(), origin.data(),
                                                 origin.data(), extent().data(), 0, nullptr, event)
                      : api().clEnqueueCopyBuffer(queue_->get(), other.get(), get(), 0, 0,
                                                  std::min(shape_.bytes(), other.shape_.bytes()), 0, nullptr,
                                                  event);
    });
}

} // namespace gpulab::cl
