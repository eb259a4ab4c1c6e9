#pragma once

#include "device/commands.h"
#include "runtime/bind/value_source.h"
#include "runtime/build/kernel.h"

namespace gpulab {

class Pass;
class Resource;

/// Matches an OpenCL or CUDA kernel's arguments and variables with a lesson's resources and values, by name.
class ArgumentBindings {
public:
    /// Notes the pass's needs.
    ArgumentBindings(const Kernel& kernel, const EntryPoint& entry, Pass& pass, Builder& builder);

    Bindings resolve(const LessonScope& scope) const;
    /// A CPU's driver lets a write just outside a buffer pass, into whatever lies there. The device must be
    /// idle.
    void refuseStrayWrites() const;

private:
    struct Binding {
        Resource* resource = nullptr;
        bool linear = false;
        const Expression* bytes = nullptr; ///< Of local memory, or a pointer's offset.
        ValueSource value;
    };

    /// An argument's declaration: other kernels of the file may use the same name.
    Location locate(const std::string& name) const;
    Memory& memoryOf(const Binding& binding) const;
    Binding bindLocal(const KernelArgument& argument, Builder& builder) const;
    Binding bindImage(const KernelArgument& argument, Builder& builder) const;
    Binding bindPointer(const KernelArgument& argument, Builder& builder) const;
    Binding bindVariable(const KernelVariable& variable, Builder& builder) const;
    Bindings::Block blockOf(const KernelVariable& variable, const Binding& binding,
                            const LessonScope& scope) const;

    const Kernel& kernel_;
    const EntryPoint& entry_;
    Pass& pass_;
    const ComputeSpec& compute_;
    std::vector<Binding> arguments_, variables_;
};

} // namespace gpulab
