#pragma once

#include "base/data.h"
#include "device/cl/queue.h"

#include <array>

namespace gpulab::cl {

/// A buffer or an image on an OpenCL device, laid out as on the host. Its contents start undefined.
class Memory {
public:
    /// Whether a buffer has a margin. On a GPU it lets a kernel read the last elements as part of a 16-byte
    /// vector, and on a CPU it also shows stray writes. It would hide an access just past the end from
    /// Oclgrind.
    enum class Margin { No, Yes };

    Memory(Queue& queue, Shape shape, bool image, bool layered, std::string label = "a resource",
           Margin margin = Margin::Yes);
    Memory(const Memory&) = delete;
    ~Memory();

    cl_mem get() const { return memory_.get(); }

    void upload(const char* bytes);
    void download(char* bytes) const;
    /// Part of a buffer.
    void download(char* bytes, std::size_t offset, std::size_t size) const;
    /// Repeats one element. False if the device cannot do that by itself.
    bool clear(const std::string& element);
    /// Both are buffers, of which the smaller size counts, or images of one shape.
    void copyFrom(const Memory& other);
    /// Once the queue has finished: the offset of the nearest byte in the margin that was written, if any.
    std::optional<std::ptrdiff_t> takeStrayWrite();

private:
    std::array<std::size_t, 3> extent() const;

    Queue* queue_;
    Shape shape_;
    bool image_;
    std::string label_;            ///< For messages.
    std::unique_ptr<char[]> host_; ///< On a CPU, the buffer with its margins.
    char* start_ = nullptr;
    Handle<cl_mem> memory_;
};

bool hasImagesOf(const Queue& queue, const Shape& shape);

} // namespace gpulab::cl
