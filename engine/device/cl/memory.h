#pragma once

#include "device/cl/cl_device.h"

#include <array>

namespace gpulab::cl {

/// A buffer has a margin. On a GPU that lets a kernel read the last elements as part of a 16-byte vector, and
/// on a CPU it also shows stray writes.
class Memory final : public gpulab::Memory {
public:
    Memory(Device& device, const ResourceDesc& desc, std::string label);
    ~Memory() override;

    cl_mem get() const { return memory_.get(); }

    void upload(std::string_view bytes, std::size_t offset) override;
    void download(char* bytes, std::size_t offset, std::size_t size) const override;
    void clear(const std::string& element) override;
    void copyFrom(const gpulab::Memory& other) override;
    std::optional<std::ptrdiff_t> takeStrayWrite() override;

private:
    Device& device_;
    std::string label_;            ///< For messages.
    std::unique_ptr<char[]> host_; ///< On a CPU, the buffer with its margins.
    char* start_ = nullptr;
    Handle<cl_mem> memory_;
};

bool hasImagesOf(const Device& device, const Shape& shape);

} // namespace gpulab::cl
