#include "ui/panels/new_kernel.h"

#include "base/files.h"
#include "base/paths.h"
#include "lesson/catalog.h"

namespace gpulab {
namespace {

struct KernelTemplate {
    const char* label;
    const char* file; ///< In shaders/templates.
};
constexpr KernelTemplate kernelTemplates[] = {{"Compute kernel on buffers", "buffers.comp"},
                                              {"Compute kernel on an image", "image.comp"},
                                              {"Shadertoy-style shader", "shadertoy.frag"},
                                              {"Compute kernel in HLSL", "compute.hlsl"},
                                              {"Work graph in HLSL", "graph.hlsl"}};

void startKernel(Shell& shell, const KernelTemplate& kind) {
    shell.attempt([&] {
        std::string path;
        for (int number = 1; path.empty() || isFile(path); ++number)
            path = userDataPath(fmt::format("kernels/kernel-{}{}", number, extensionOf(kind.file)));
        makeFolders(folderOf(path));
        writeFile(path, readFile(shippedPath(std::string("shaders/templates/") + kind.file)));
        shell.openPath = path;
    });
}

void askToOpen(Shell& shell) {
    shell.fileQuestion = {"Open a lesson or a kernel",
                          "Open",
                          "",
                          false,
                          [](const std::string& path) {
                              return isKernelFile(path) || isOneOf(extensionOf(path), {".json", ".zip"});
                          },
                          [&shell](const std::string& path) { shell.openPath = path; }};
}

} // namespace

Action newKernelAction(Shell& shell) {
    Action action{"New kernel"};
    for (const KernelTemplate& kind : kernelTemplates)
        action.submenu.push_back({kind.label, action.submenu.empty() ? withCtrl('N') : KeyEvent{},
                                  [&shell, &kind] { startKernel(shell, kind); }});
    return action;
}

Action openAction(Shell& shell) {
    return {"Open…", withCtrl('O'), [&shell] { askToOpen(shell); }};
}

} // namespace gpulab
