#pragma once

#include <cstdint>
#include <string>

namespace gpulab {

struct OpenClInfo {
    std::string name;
    std::string version;
    bool gpu = false;
    bool nvidia = false;
    int units = 0;
    std::uint64_t maxGroupThreads = 0;
    std::uint64_t maxLocalBytes = 0;
    std::uint64_t maxBufferBytes = 0;
};

} // namespace gpulab
