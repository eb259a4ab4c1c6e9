#include "compiler/clang/clang_front_end.h"

#include "compiler/clang/clang.h"
#include "compiler/clang/ir/entries.h"
#include "compiler/clang/joined_source.h"
#include "compiler/clang/opencl_screen.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

constexpr const char* entryVariable = "gpulab_entry";

/// A template makes a kernel only where something names it. The variable tells which one that became.
std::string instantiation(const std::string& entry) {
    return entry.find('<') == std::string::npos
               ? ""
               : fmt::format("#line 1 \"<entry>\"\nvoid gpulab_instantiate() {{ (void)&{0}; }}\n#ifdef "
                             "GPULAB_VIRTUAL\n"
                             "extern \"C\" __device__ void* const {1} = (void*)&{0};\n#endif",
                             replaceAll(entry, "\n", " "), entryVariable);
}

std::string instantiatedSymbol(const ir::Module& module) {
    const auto variable = module.globals.find(entryVariable);
    const ir::Value* value =
        variable != module.globals.end() && variable->second.initial ? &*variable->second.initial : nullptr;
    while (value && !value->operands.empty())
        value = value->operands.data();
    return value ? value->name : "";
}

/// In the words of the one who left the include out, or who wrote the entry.
[[noreturn]] void failWithCause(const Error& error, const JoinedSource& joined,
                                const CompileRequest& request) {
    Diagnostics diagnostics = error.diagnostics();
    for (Diagnostic& each : diagnostics) {
        for (const auto& [mark, refusal] : joined.refusals)
            if (each.message == mark)
                std::rethrow_exception(refusal);
        if (each.where.file == "<entry>")
            each.where = request.entryNamedAt;
    }
    throw explainScreening({error.fault(), diagnostics}, joined.source);
}

} // namespace

Shader ClangFrontEnd::compile(const CompileRequest& request, const Capabilities& device) {
    const CompileRequest::File& file = request.files.at(0);
    const Language language = languageOf(file.path);
    const bool isCuda = language == Language::Cuda;
    const JoinedSource joined =
        joinIncludes(file.path, sources_, file.namedAt, isCuda ? instantiation(request.entry) : "");

    Names own{"-"};
    Defines defines = request.defines;
    defines.insert(device.macros.begin(), device.macros.end());
    for (const auto& [name, value] : defines)
        own.push_back(fmt::format("-D{}={}", name, value));
    if (isCuda && !joined.source.mentions("main") && joined.source.text.find("<<<") == std::string::npos)
        own.emplace_back("-DGPULAB_KERNELS_ONLY");
    const auto run = [&](Names flags, Diagnostics& notes) {
        flags.insert(flags.end(), own.begin(), own.end());
        try {
            return runClang(flags, joined.text, joined.source.file, notes);
        } catch (const Error& error) {
            failWithCause(error, joined, request);
        }
    };

    const std::string key = fmt::format("{} {} {}", device.cudaArchitecture, join(own, " "), joined.text);
    const std::shared_ptr<const ClangOutput> output = cache_.get(key, [&] {
        ClangOutput made;
        const auto module =
            ir::parseModule(run(isCuda ? cudaFlagsForSimulator() : openClFlagsForSimulator(), made.notes),
                            language, joined.source.file);
        module->source = joined.source;
        made.module = module;
        if (device.cudaArchitecture > 0)
            made.ptx = run(cudaFlagsForPtx(device.cudaArchitecture), made.notes);
        return made;
    });
    Shader shader{.language = language, .stages = {{.code = joined.source}}, .notes = output->notes};
    shader.module = output->module;
    shader.ptx = output->ptx;
    shader.entries = ir::entriesOf(*output->module);
    for (EntryPoint& entry : shader.entries)
        if (entry.symbol == instantiatedSymbol(*output->module))
            entry.name = request.entry;
    return shader;
}

} // namespace gpulab
