#pragma once

#include "base/platform/loaded_program.h"
#include "compiler/clang/ir/module.h"
#include "compiler/reflection.h"

namespace gpulab::program {

/// The device code of one `.cu` file.
struct Unit {
    std::shared_ptr<const ir::Module> module;
    std::vector<EntryPoint> entries;
    std::string ptx;
};

struct BuildRequest {
    Names files; ///< CUDA, C++ or C.
    Names includeFolders;
    Names defines;
};

/// Compiles the host's code into a shared library, with scratch files beside it, and gives the device's. Each
/// unit registers itself by its number as the library is loaded. With an `architecture`, the units have PTX.
std::vector<Unit> buildProgram(const BuildRequest& request, int architecture,
                               const platform::LoadedProgram::Recipe& recipe, Diagnostics& notes);

} // namespace gpulab::program
