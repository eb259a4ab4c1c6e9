#pragma once

#include "lesson/catalog.h"
#include "ui/shell.h"

namespace gpulab {

struct KernelTemplate {
    const char* label;
    const char* file; ///< In shaders/templates.
};
constexpr std::array<KernelTemplate, 5> kernelTemplates{{{"Compute kernel on buffers", "buffers.comp"},
                                                         {"Compute kernel on an image", "image.comp"},
                                                         {"Shadertoy-style shader", "shadertoy.frag"},
                                                         {"Compute kernel in HLSL", "compute.hlsl"},
                                                         {"Work graph in HLSL", "graph.hlsl"}}};

/// Copies a template to a new file among the user's kernels, and asks the shell to open it.
void startKernel(Shell& shell, const KernelTemplate& kind);
void askToOpen(Shell& shell);

void drawGallery(Shell& shell, const std::vector<CatalogEntry>& lessons, const Names& recent, const Box& box);

} // namespace gpulab
