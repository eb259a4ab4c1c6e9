#include "runtime/build/playground_resources.h"

#include "base/files.h"
#include "base/paths.h"
#include "compiler/source/lexer.h"

namespace gpulab {
namespace {

constexpr std::uint64_t scratchBytes = 400 << 10;
constexpr std::uint64_t persistentScratchBytes = 400 << 20;
constexpr std::size_t glyphs = 128;

/// The glyphs of our own Common.h, so that there is one copy of them. Each is two words, the low one first.
ResourceSpec font(const Location& where) {
    const std::string file = shippedPath("shaders/include/font8x8.h");
    const std::string text = readText(file).text;
    ResourceSpec spec{
        .name = fontName, .where = where, .type = {"uvec2"}, .fill = ResourceSpec::Fill::Listed};
    for (const Token& token : tokenize(text))
        if (token.kind == Token::Kind::Number && token.text.starts_with("0x"))
            spec.values.emplace_back(parseNumber(token.text.substr(0, token.text.find('u'))).value_or(0));
    if (spec.values.size() != 2 * glyphs)
        failInput({file}, fmt::format("the font must have two words for each of {} glyphs", glyphs));
    return spec;
}

ResourceSpec scratch(const std::string& name, std::uint64_t bytes, const Location& where) {
    const std::uint64_t words = bytes / 4;
    return {.name = name, .where = where, .type = {"uint"}, .count = static_cast<double>(words)};
}

} // namespace

ResourceSpec playgroundTarget(const Location& where) {
    return {.name = renderTargetName,
            .where = where,
            .isTexture = true,
            .type = {renderTargetFormat},
            .values = {1}};
}

std::vector<ResourceSpec> playgroundResources(const Shader& kernel,
                                              const std::function<bool(const std::string& name)>& isMissing,
                                              const DeviceInfo& device, Diagnostics& notes) {
    std::vector<ResourceSpec> resources;
    if (!kernel.isHlsl())
        return resources;
    for (const ImageInfo& image : kernel.reflection.images)
        if (kernel.userName(image.name) == renderTargetName && isMissing(renderTargetName))
            resources.push_back(playgroundTarget(kernel.locate(image.name)));
    for (const BlockInfo& block : kernel.reflection.blocks) {
        const std::string name = kernel.userName(block.name);
        if (!block.storage || !isMissing(name) || findNamed(resources, name))
            continue;
        if (name == fontName && block.shape().element.size == 8) {
            resources.push_back(font(kernel.locate(block.name)));
        } else if (name == "ScratchBuffer") {
            resources.push_back(scratch(name, scratchBytes, kernel.locate(block.name)));
        } else if (name == persistentScratchName) {
            const std::uint64_t bytes = std::min(persistentScratchBytes, device.maxStorageBlockBytes);
            resources.push_back(scratch(name, bytes, kernel.locate(block.name)));
            resources.back().persist = true;
            if (bytes < persistentScratchBytes)
                addUnique(notes,
                          {{Severity::Note, resources.back().where,
                            fmt::format("{} holds {}, the most that this device takes, instead of {}", name,
                                        formatBytes(bytes), formatBytes(persistentScratchBytes))}});
        }
    }
    return resources;
}

} // namespace gpulab
