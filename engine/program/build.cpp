#include "program/build.h"

#include "base/files.h"
#include "compiler/clang/clang.h"
#include "compiler/clang/ir/entries.h"

#include <fmt/format.h>

#include <future>

namespace gpulab::program {
namespace {

Names joined(Names first, const Names& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

/// The sanitizer reads the user's lines, for comments that declare a race.
MappedSource sourceOf(const ir::Module& module, const std::string& file) {
    MappedSource source{file};
    Names seen;
    for (const ir::Node& node : module.nodes)
        if (const std::string name(node.text("filename"));
            isUsersFile(name) && isFile(name) && !contains(seen, name))
            source.append(readText(seen.emplace_back(name)).text, {name, 1});
    return source;
}

Unit deviceCodeOf(const std::string& file, const Names& flags, int architecture, Diagnostics& notes) {
    const auto module = ir::parseModule(runClang(joined(cudaFlagsForSimulator(), flags), "", file, notes),
                                        Language::Cuda, file);
    module->source = sourceOf(*module, file);
    return {module, ir::entriesOf(*module),
            architecture > 0 ? runClang(joined(cudaFlagsForPtx(architecture), flags), "", file, notes) : ""};
}

} // namespace

std::vector<Unit> buildProgram(const BuildRequest& request, int architecture,
                               const platform::LoadedProgram::Recipe& recipe, Diagnostics& notes) {
    Names given;
    for (const std::string& folder : request.includeFolders)
        given.push_back("-I" + folder);
    for (const std::string& define : request.defines)
        given.push_back("-D" + define);
    // nvcc does not optimise host code, and so programs lean on what C++ leaves undefined.
    const Names forHost =
        joined(recipe.compileFlags,
               split("-c -O1 -fno-strict-return -fno-strict-aliasing -fwrapv -fno-optimize-sibling-calls "
                     "-gline-tables-only -gdwarf-4 -fdebug-compilation-dir=.",
                     ' '));
    std::vector<Unit> units;
    Names link{"-shared", "-o", recipe.library};
    for (const std::string& file : request.files) {
        const std::string path = file.starts_with('-') ? "./" + file : file;
        const std::string object = link.emplace_back(fmt::format("{}.{}.o", recipe.library, link.size()));
        // clang reads a copy under the file's name, as UTF-8 however it was saved.
        writeFile(object + ".text", withTightLaunches(readText(file).text));
        const Names own = joined(
            given, {"-Xclang", "-remap-file", "-Xclang", fmt::format("{};{}.text", path, object), path});
        const std::string extension = extensionOf(file);
        if (!isOneOf(extension, {".cu", ".cpp", ".cc", ".cxx", ".c"}))
            failInput({file}, "a program is made of .cu, .cpp and .c files");
        if (extension != ".cu") {
            runClang(
                joined(joined(flagsForPlainHost(extension == ".c"), forHost), joined(own, {"-o", object})),
                "", file, notes);
            continue;
        }
        // What would be the compiled kernels is the unit's number.
        writeFile(object + ".number", std::to_string(units.size()) + '\0');
        Diagnostics hostNotes;
        std::future<std::string> host = std::async(std::launch::async, [&] {
            const Names output{"-Xclang", "-fcuda-include-gpubinary", "-Xclang", object + ".number", "-o",
                               object};
            return runClang(joined(joined(cudaFlagsForHost(), forHost), joined(own, output)), "", file,
                            hostNotes);
        });
        units.push_back(deviceCodeOf(file, own, architecture, notes));
        host.get();
        addUnique(notes, hostNotes);
    }
    runClang(joined(link, recipe.linkFlags), "", request.files.at(0), notes);
    return units;
}

} // namespace gpulab::program
