#pragma once

#include "program/gpu.h"
#include "program/recorder.h"
#include "program/reporter.h"

#include <mutex>

namespace gpulab::program {

/// CUDA's runtime API for one program. It checks each call, says what is wrong with it, and passes it to the
/// Gpu.
class Runtime {
public:
    Runtime(Gpu& gpu, const std::vector<Unit>& units, Allocations& allocations, Reporter& reporter,
            Recorder* recorder)
        : gpu(gpu), allocations(allocations), reporter(reporter), units_(units), recorder_(recorder) {}

    std::recursive_mutex lock;
    Gpu& gpu;
    Allocations& allocations;
    Reporter& reporter;

    // As the program's library is loaded:
    void addKernel(std::size_t unit, const void* stub, const std::string& symbol);
    void addVariable(std::size_t unit, void* shadow, const std::string& symbol);

    cudaError_t allocate(void** pointer, std::size_t bytes, MemoryKind kind);
    cudaError_t release(void* pointer, std::initializer_list<MemoryKind> kinds, const char* call);
    cudaError_t copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
    cudaError_t fill(void* to, int byte, std::size_t bytes);
    /// Null if it is none.
    const Allocation* variable(const void* shadow);

    cudaError_t allowSharedBytes(const void* stub, int bytes);
    cudaError_t residentGroups(int* groups, const void* stub, int threads, std::size_t sharedBytes);
    cudaError_t launch(const void* stub, dim3 grid, dim3 block, void** arguments, std::size_t sharedBytes);

private:
    struct Kernel {
        const Unit* unit = nullptr;
        const EntryPoint* entry = nullptr;
        std::size_t allowedSharedBytes = 0; ///< Dynamic ones.
    };
    struct Variable {
        const Unit* unit = nullptr;
        const ir::Global* global = nullptr;
        void* shadow = nullptr; ///< The host's variable of the same name.
        Address address = 0;
    };

    Address addressOf(Variable& variable);
    /// Tells what is wrong with one side of a copy, if anything.
    bool checkRange(const char* call, const char* verb, const void* pointer, std::size_t bytes,
                    bool mustBeDevice);
    /// Empty if a card would take it.
    std::string faultOfShape(const Kernel& kernel, dim3 grid, dim3 block, std::size_t sharedBytes) const;

    const std::vector<Unit>& units_;
    Recorder* recorder_;
    std::map<const void*, Kernel> kernels_;
    std::vector<Variable> variables_;
};

/// From now on, the program's calls go there.
void serveCalls(Runtime& runtime);

} // namespace gpulab::program
