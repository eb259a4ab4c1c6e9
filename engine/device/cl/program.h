#pragma once

#include "device/cl/cl_device.h"

namespace gpulab::cl {

/// One file, with all of its kernels.
class Program final : public Pipeline {
public:
    /// Null on failure. If only the guard fails to compile, that is a warning.
    static std::shared_ptr<Program> build(Device& device, const MappedSource& source, bool guard,
                                          Diagnostics& diagnostics);

    /// Gives the entry's kernel, with its arguments set.
    cl_kernel bind(const EntryPoint& entry, const Bindings& bindings, cl_mem guard) const;

private:
    bool compile(const Device& device, const MappedSource& text, const std::string& options,
                 Diagnostics& diagnostics);
    void addEntry(const Device& device, const std::string& name, const MappedSource& source);

    Handle<cl_program> handle_;
    std::map<std::string, Handle<cl_kernel>> kernels_;
};

std::string compilerLog(const Device& device, const std::string& text);

} // namespace gpulab::cl
