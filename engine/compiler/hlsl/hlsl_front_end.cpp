#include "compiler/hlsl/hlsl_front_end.h"
#include "base/files.h"
#include "base/paths.h"
#include "compiler/hlsl/unity.h"

#include <fmt/format.h>

namespace gpulab {

StageSource kernelSource(const hlsl::Translation& translation) {
    StageSource source{.code = {.file = translation.code.file, .translated = true}};
    source.code.append("#version 450 core");
    for (const std::string& extension : translation.extensions)
        source.code.append(fmt::format("#extension {} : require", extension));
    source.code.append(translation.code);
    return source;
}

const hlsl::Module& HlslFrontEnd::module(const CompileRequest& request, const Capabilities& device) {
    const CompileRequest::File& file = request.files.at(0);
    const bool isUnity = extensionOf(file.path) == ".compute";
    const hlsl::UnityPragmas pragmas = pragmasOf(request);
    Defines defines = pragmas.definesFor(
        request.entry.empty() && !pragmas.kernels.empty() ? pragmas.kernels[0].name : request.entry,
        request.defines);
    defines.insert(device.macros.begin(), device.macros.end());
    const std::string prelude = isUnity && request.prelude.empty()
                                    ? shippedPath("shaders/include/HLSLSupport.cginc")
                                    : request.prelude;
    const auto [entry, isNew] = modules_.try_emplace({prelude + '\n' + file.path, defines}, file.path,
                                                     sources_, defines, file.namedAt, prelude);
    if (isNew)
        addUnique(warnings_, entry->second.warnings());
    return entry->second;
}

hlsl::UnityPragmas HlslFrontEnd::pragmasOf(const CompileRequest& request) {
    const CompileRequest::File& file = request.files.at(0);
    return hlsl::UnityPragmas(
        extensionOf(file.path) == ".compute" ? sources_.read(sources_.resolve(file.path), file.namedAt) : "");
}

Names HlslFrontEnd::kernelNames(const CompileRequest& request, const Capabilities& device) {
    const Names listed = namesOf(pragmasOf(request).kernels);
    return listed.empty() ? module(request, device).kernelNames() : listed;
}

Shader HlslFrontEnd::compile(const CompileRequest& request, const Capabilities& device) {
    const hlsl::Module& file = module(request, device);
    const Names names = kernelNames(request, device);
    const std::string name = !request.entry.empty() ? request.entry : names.size() == 1 ? names[0] : "main";
    return finish(
        request, device, name, std::nullopt,
        [&](const hlsl::Target& target) {
            return file.translateKernel(names.size() == 1 ? name : request.entry, target,
                                        request.entryNamedAt);
        },
        kernelSource);
}

Shader HlslFrontEnd::compileNode(const CompileRequest& request, const Capabilities& device, std::size_t node,
                                 const Wrapper& wrap) {
    const hlsl::Module& file = module(request, device);
    return finish(
        request, device, file.nodes()[node].function, file.nodes()[node].where,
        [&](const hlsl::Target& target) { return file.translateNode(node, target); }, wrap);
}

Shader HlslFrontEnd::finish(const CompileRequest& request, const Capabilities& device,
                            const std::string& name, std::optional<Location> where,
                            const std::function<hlsl::Translation(const hlsl::Target&)>& translate,
                            const Wrapper& wrap) {
    const auto sourceOf = [&](const hlsl::Translation& translation) {
        StageSource source = wrap(translation);
        if (!where)
            where = source.code.locateName("main");
        source.code.translated = true;
        source.code.file = where->file;
        return source;
    };
    const auto has = [&](const std::string& resource) { return request.lesson.kindOf(resource).has_value(); };
    const bool flushes = device.flushesDenormals();
    const hlsl::Translation translation =
        translate({.imageFormat = request.formatOf, .flushesDenormals = flushes, .hasResource = has});
    StageSource source = sourceOf(translation);
    if (std::ranges::none_of(generated, [&](const GeneratedGlsl& each) {
            return each.name == name && each.text == translation.code.text;
        }))
        generated.push_back({name, *where, translation.code.text, translation.code.origins});

    Shader shader = analyser_.analyse({std::move(source)});
    shader.language = Language::Hlsl;
    shader.reflection.blocks = translation.blocks;
    for (ImageInfo& image : shader.reflection.images)
        if (const auto found = translation.samplers.find(image.name); found != translation.samplers.end())
            image.sampler = found->second;
    shader.hlslNames = translation.bindingNames;
    shader.hlslUniforms = translation.uniforms;
    shader.nodeSites = translation.sites;
    shader.flushesDenormals = flushes;
    shader.waveSizes = translation.waveSizes;
    if (request.forSanitizer) {
        UnguardedHlsl unguarded{
            sourceOf(translate({.imageFormat = request.formatOf, .guards = false, .hasResource = has})),
            name};
        for (const Location& origin : unguarded.source.code.origins)
            if (origin.line > 0 && !unguarded.lines.contains(origin.file))
                unguarded.lines[origin.file] =
                    split(sources_.exists(origin.file) ? sources_.read(origin.file) : "", '\n');
        shader.unguarded = std::make_shared<const UnguardedHlsl>(std::move(unguarded));
    }
    return shader;
}

} // namespace gpulab
