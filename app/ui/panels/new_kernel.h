#pragma once

#include "ui/actions.h"
#include "ui/shell.h"

namespace gpulab {

/// A submenu. Each entry copies a template to a new file among the user's kernels, and opens it.
Action newKernelAction(Shell& shell);
Action openAction(Shell& shell);

} // namespace gpulab
