#include "cli/compile.h"

#include "base/files.h"
#include "compiler/hlsl/module.h"
#include "compiler/shader.h"
#include "lesson/catalog.h"

namespace gpulab {
namespace {

/// A lesson's kernels need its defines and resources, which only a run supplies.
void refuseLesson(const std::string& path) {
    if (!isFolder(path) && extensionOf(path) != ".json" && (isFile(path) || !namesShippedLesson(path)))
        return;
    const std::string folder = isFolder(path) ? path : folderOf(locateLesson(path));
    Names kernels = listFolder(folder);
    std::erase_if(kernels, [](const std::string& name) { return !isKernelFile(name); });
    std::ranges::stable_partition(kernels,
                                  [](const std::string& name) { return extensionOf(name) != ".glsl"; });
    failInput({path}, fmt::format("compile takes a kernel file{}. To compile a whole lesson and run it, use "
                                  "'gpulab run {}'",
                                  kernels.empty() ? "" : ", such as " + joinPath(folder, kernels[0]), path));
}

} // namespace

Fault compileCommand(const Options& options) {
    Defines defines = definesOf(options);
    defines.emplace("GPULAB", "1");
    const Profile profile = options.profile.empty() ? Profile::Gl45 : parseProfile(options.profile);
    Names paths = options.morePaths;
    paths.insert(paths.begin(), options.path);
    for (const std::string& path : paths) {
        refuseLesson(path);
        refuseForeignLanguage(path, {path});
        const bool glsl = languageOf(path) == Language::Glsl;
        if (!glsl && paths.size() > 1)
            failInput({path}, "only the GLSL stages of a draw can be checked together: give this file alone");
        if (!glsl && profile == Profile::Es31)
            failInput({path}, "the es31 profile is for GLSL files");
    }
    if (languageOf(options.path, isFile(options.path) ? readText(options.path).text : "") == Language::Hlsl)
        return compileHlsl(defines, options);
    if (!options.entry.empty() && languageOf(options.path) != Language::Cuda)
        failInput({}, "--entry is for HLSL and CUDA files");
    return isCFamily(languageOf(options.path)) ? compileC(defines, options)
                                               : compileGlsl(paths, defines, profile, options);
}

} // namespace gpulab
