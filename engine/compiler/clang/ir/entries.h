#pragma once

#include "compiler/clang/ir/module.h"
#include "compiler/reflection.h"

namespace gpulab::ir {

EntryPoint entryOf(const Module& module, const Function& function);
/// The module's kernels, in the order of their lines.
std::vector<EntryPoint> entriesOf(const Module& module);

/// A variable that the host can set: one in device or constant memory.
bool isHostsVariable(const Global& global);
/// An `extern __shared__` array. All of them are the same memory.
bool isDynamicShared(const Global& global);

} // namespace gpulab::ir
