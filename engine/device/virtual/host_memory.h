#pragma once

#include "device/memory.h"

#include <span>

namespace gpulab {

/// The virtual GPU's memory.
class HostMemory final : public Memory {
public:
    explicit HostMemory(const ResourceDesc& desc);

    std::span<char> bytes() const;

    void upload(std::string_view bytes, std::size_t offset) override;
    void download(char* bytes, std::size_t offset, std::size_t size) const override;
    void adopt(std::string&& bytes) override;
    void clear(const std::string& element) override;
    void zero(std::size_t offset, std::size_t size) override;
    void copyFrom(const Memory& other) override;

private:
    void roundHalves() const;

    mutable std::string bytes_; ///< Only reserved until its first use, which may be to adopt others.
};

} // namespace gpulab
