#pragma once

#include "base/json.h"
#include "program/gpu.h"

namespace gpulab::program {

/// Writes what a program does on the GPU as a lesson, with a pass for each launch and a buffer for each
/// allocation. That runs again with no host code, and so can be opened, edited and inspected as any other.
class Recorder {
public:
    /// Throws if the folder holds anything but an earlier recording.
    Recorder(std::string folder, const BuildRequest& request, Gpu& gpu, Allocations& allocations);

    void beforeLaunch(const Launch& launch);
    void afterLaunch();
    void finish() const;

private:
    struct Buffer {
        std::string name;
        Allocation allocation;
        Json resource;
        std::size_t paddedBytes = 0;
        std::string contents; ///< As the passes so far leave it.
    };

    /// Why the lesson cannot have the launch, or "".
    std::string obstacleTo(const Launch& launch);
    std::string read(const Buffer& buffer) const;
    std::string freshName(std::string wanted);
    void addResource(const std::string& name, const Buffer& like, const std::string& contents);
    /// Gives its name, with the contents that it has now.
    std::string use(const Allocation& allocation, const std::string& name,
                    const std::optional<Layout>& element);

    std::string folder_, title_;
    Json defines_ = Json::object(), resources_ = Json::object(), passes_ = Json::array();
    Gpu& gpu_;
    Allocations& allocations_;
    std::map<int, Buffer> buffers_; ///< By the allocation's number.
    std::vector<Buffer*> inUse_;
    Names names_, shown_;
    std::size_t launches_ = 0, recorded_ = 0, bytes_ = 0;
    std::string whyEnded_;
};

} // namespace gpulab::program
