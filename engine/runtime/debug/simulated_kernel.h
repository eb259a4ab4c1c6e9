#pragma once

#include "runtime/build/kernel_library.h"
#include "sim/check/subject.h"

namespace gpulab {

/// A compute kernel or a node, decoded, with the user's names for its parts.
class SimulatedKernel {
public:
    /// Only OpenCL and CUDA need the shape.
    SimulatedKernel(const Kernel& kernel, const sim::LaunchShape& shape);

    /// Its `unsupported` also tells if glslang rejects it.
    const sim::Kernel& decoded() const { return decoded_; }
    sim::Subject subject(const sim::Dispatch& dispatch, const std::string& pass,
                         sim::RecordMemory* records) const;
    /// Says what an index means in a buffer that the translation reads as words.
    void explain(sim::Finding& finding) const;

private:
    std::string lineText(const Location& where) const;
    void findHlslNames();
    void takeHlslLayouts();

    const Kernel& kernel_;
    const StageSource& source_;
    sim::Kernel decoded_;
    std::map<std::string, std::string> names_;
    /// By a word buffer's name, the words in an element; 0 for a byte-address buffer.
    std::map<std::string, std::size_t> elementWords_;
};

} // namespace gpulab
