#pragma once

#include "base/data.h"
#include "cl/queue.h"

#include <array>

namespace gpulab::cl {

/// A buffer or an image on an OpenCL device, laid out as on the host. Its contents start undefined.
class Memory {
public:
    /// Whether a buffer has room for a kernel that reads its last elements as part of a 16-byte vector.
    /// That room would hide an access just past the end from Oclgrind.
    enum class Slack { None, ForVectors };

    Memory(Queue& queue, Shape shape, bool image, bool layered, std::string label = "a resource",
           Slack slack = Slack::ForVectors);

    cl_mem get() const { return memory_.get(); }

    void upload(const char* bytes);
    void download(char* bytes) const;
    /// Part of a buffer.
    void download(char* bytes, std::size_t offset, std::size_t size) const;
    /// Repeats one element. False if the device cannot do that by itself.
    bool clear(const std::string& element);
    /// Both are buffers, of which the smaller size counts, or images of one shape.
    void copyFrom(const Memory& other);

private:
    std::array<std::size_t, 3> extent() const;

    Queue* queue_;
    Shape shape_;
    bool image_;
    std::string label_; ///< For messages.
    Handle<cl_mem> memory_;
};

} // namespace gpulab::cl
