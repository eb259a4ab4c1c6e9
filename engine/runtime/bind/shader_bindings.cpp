#include "runtime/bind/shader_bindings.h"

#include "base/files.h"
#include "base/wrapping.h"
#include "runtime/bind/binding_checks.h"
#include "runtime/build/builder.h"
#include "runtime/debug/printer.h"
#include "runtime/frame.h"

#include <utility>

namespace gpulab {
namespace {

/// Those that gpulab adds are bound by whoever added them.
bool isUsers(const std::string& name) {
    return !name.starts_with("gpulab_");
}

Sampler samplerOf(const ImageInfo& info, const SamplerSpec& given, const Resource& resource,
                  const Lesson& lesson) {
    using Filter = ResourceSpec::Filter;
    const ResourceSpec& spec = *findNamed(lesson.resources, resource.name());
    const Filter filter = given.filter != Filter::Default ? given.filter : spec.filter;
    return {filter != Filter::Nearest && !isInteger(resource.shape().element.scalar),
            given.wrap.value_or(spec.wrap), info.shadow ? std::optional(given.passes) : std::nullopt,
            given.mipmaps && spec.levels > 1};
}

/// Unity reads a sampler's state from its name, as in `my_point_clamp_sampler`.
SamplerSpec unitySampler(const std::string& name) {
    const auto says = [&](const char* word) { return name.find(word) != std::string::npos; };
    if (!(says("point") || says("linear")) || !(says("clamp") || says("repeat") || says("mirror")))
        return {};
    return {.filter = says("point") ? ResourceSpec::Filter::Nearest : ResourceSpec::Filter::Linear,
            .wrap = says("clamp")    ? Wrap::Clamp
                    : says("repeat") ? Wrap::Repeat
                                     : Wrap::Mirror};
}

/// A device cuts an array short after the last element that the kernel uses.
std::size_t declaredNumbers(const PipelineVariable& variable, const Kernel& kernel) {
    for (const StageInterface& stage : kernel.interfaces)
        if (const InterfaceVariable* declared = findNamed(stage.uniforms, variable.name))
            return declared->components;
    return variable.isArray ? SIZE_MAX : variable.numbers();
}

} // namespace

ShaderBindings::ShaderBindings(std::shared_ptr<const Kernel> kernel, Pass& pass, Builder& builder,
                               std::size_t node)
    : kernel_(std::move(kernel)), pass_(pass), tag_(pass.index() + node * builder.passCount()) {
    const Pipeline& pipeline = *kernel_->pipeline;
    refuseUnbindable(*kernel_);
    pass.noteKernel(*kernel_);
    for (const BlockInfo& block : kernel_->reflection.blocks)
        if (isUsers(block.name) && contains(pipeline.blocks, block.name))
            bindBlock(block, builder);
    for (const ImageInfo& image : kernel_->reflection.images)
        if (findNamed(pipeline.textures, image.name))
            bindTexture(image, builder);
    for (const PipelineVariable& uniform : pipeline.uniforms)
        if (isUsers(uniform.name))
            bindUniform(uniform, builder);
    if (builder.simulated())
        bindDropped(builder);
}

void ShaderBindings::bindBlock(const BlockInfo& info, Builder& builder) {
    const Names names = kernel_->bindingNames(info);
    const bool known = builder.findResource(pass_.spec(), names) != nullptr;
    if (!known && !info.access.reads && !info.access.writes)
        return;
    if (!known && !info.storage)
        return bindConstants(info, builder);

    const Location where = kernel_->locate(info.name);
    Resource& resource = builder.bind(pass_.spec(), names, false, where, "", info.shape().count > 0);
    if (const std::size_t bytes = resource.shape().bytes(); bytes < info.layout.size)
        failInput(where, fmt::format("the block {} needs {} bytes, but {} ({}) has only {}",
                                     kernel_->userName(info.name), info.layout.size, resource.name(),
                                     resource.desc().describe(), bytes));
    if (!info.raw)
        builder.checkBuffer(pass_.spec(), {kernel_->language, names.back(), where, info.shape()}, resource);
    pass_.noteNeed(resource, info.access.reads, info.access.writes);
    writes_ |= info.access.writes;
    blocks_.push_back({info.name, &resource});
}

void ShaderBindings::bindConstants(const BlockInfo& info, Builder& builder) {
    Block& block = blocks_.emplace_back(Block{.name = info.name, .size = (info.layout.size + 15) / 16 * 16});
    for (const Layout& layout : info.layout.children) {
        const Location where = kernel_->locate(layout.name);
        Member& member = block.members.emplace_back(Member{scalarsOf(layout)});
        for (Field& scalar : member.scalars)
            scalar.offset += layout.offset;
        member.source = findValue(layout.name, layout, kernel_->isHlsl(), where, pass_.spec(), builder);
        if (!member.source)
            failNoValue(layout.name, where, pass_.spec(), builder, member.scalars[0].scalar,
                        member.scalars.size());
    }
}

void ShaderBindings::bindTexture(const ImageInfo& info, Builder& builder) {
    const Location where = kernel_->locate(info.name);
    Resource& resource = builder.bind(pass_.spec(), {kernel_->userName(info.name)}, true, where, info.format);
    builder.report(checkTexture(info, resource, *kernel_, where));
    for (Resource* level : addTexture(info, resource, builder).levels)
        pass_.noteNeed(*level, info.access.reads, info.access.writes);
    writes_ |= info.access.writes;
}

ShaderBindings::Texture& ShaderBindings::addTexture(const ImageInfo& info, Resource& resource,
                                                    Builder& builder) {
    Texture& texture = textures_.emplace_back(Texture{info.name, {&resource}});
    if (!info.sampled)
        return texture;
    SamplerSpec given = extensionOf(kernel_->stages.back().code.file) == ".compute"
                            ? unitySampler(toLower(info.sampler))
                            : SamplerSpec{};
    for (const std::string& name : {kernel_->userName(info.name), info.sampler})
        if (const SamplerSpec* found = findNamed(pass_.spec().samplers, name))
            given = *found;
    texture.sampler = samplerOf(info, given, resource, builder.lesson());
    texture.levels = builder.levelsOf(resource.name());
    const bool isShadertoy = kernel_->stages.back().shadertoy;
    texture.flips = isShadertoy && given.flip && resource.shape().kind == TextureKind::Flat;
    // A Shadertoy buffer that reads itself sees the frame before.
    const auto* draw = std::get_if<DrawSpec>(&pass_.spec().kind);
    const bool feedsBack = info.name.starts_with("iChannel") && draw &&
                           std::ranges::count(draw->targets, resource.name(), &Word::text) > 0;
    if (texture.flips || feedsBack || texture.levels.size() > 1) {
        Storage& base = resource.storage();
        const ResourceDesc chain{base.desc().shape, base.desc().format,
                                 static_cast<int>(texture.levels.size())};
        texture.copy.emplace(base.sibling().owner, chain, base.home()).memory({kernel_->device});
    }
    return texture;
}

void ShaderBindings::bindUniform(const PipelineVariable& variable, Builder& builder) {
    const std::string root = variable.name.substr(0, variable.name.find_first_of(".["));
    const Location where = kernel_->locate(root);
    const std::string name = kernel_->userName(variable.name);
    std::size_t numbers = variable.numbers();
    if (const NamedValues* set = findNamed(pass_.spec().set, name); set && set->values.size() > numbers)
        numbers = std::max(numbers, std::min(set->values.size(), declaredNumbers(variable, *kernel_)));
    const Layout* hlsl = kernel_->hlslLayoutOf(name);
    const bool hasMatrix = hlsl && !std::ranges::is_sorted(positionsByColumn(*hlsl));
    if (hasMatrix)
        numbers = scalarsOf(*hlsl).size();
    const ValueSource source = hasMatrix
                                   ? findValue(name, *hlsl, true, where, pass_.spec(), builder)
                                   : findValue(name, numbers, where, pass_.spec(), builder, variable.scalar);
    if (!source && !kernel_->hasInitialiser(root))
        failNoValue(name, where, pass_.spec(), builder, variable.scalar, numbers);
    uniforms_.push_back({{variable.name, variable.scalar, variable.initial}, source});
    uniforms_.back().declared.numbers.resize(numbers);
}

/// A driver drops what cannot change the results, but the sanitizer runs every line.
void ShaderBindings::bindDropped(Builder& builder) {
    const auto resourceOf = [&](const Names& names, bool isTexture) -> Resource* {
        const ResourceSpec* spec = builder.findResource(pass_.spec(), names);
        return spec && spec->isTexture == isTexture ? &builder.resource(spec->name) : nullptr;
    };
    for (const BlockInfo& block : kernel_->reflection.blocks)
        if (Resource* resource = resourceOf(kernel_->bindingNames(block), false);
            resource && !findNamed(blocks_, block.name))
            blocks_.push_back({block.name, resource});
    for (const ImageInfo& image : kernel_->reflection.images)
        if (Resource* resource = resourceOf({kernel_->userName(image.name)}, true);
            resource && !findNamed(textures_, image.name))
            addTexture(image, *resource, builder);
    if (kernel_->interfaces.empty())
        return;
    for (const InterfaceVariable& uniform : kernel_->interfaces.back().uniforms) {
        const std::optional<Layout> layout = layoutOfType(uniform.typeName);
        if (!layout || !isUsers(uniform.name) || findNamed(kernel_->pipeline->uniforms, uniform.name))
            continue;
        const std::vector<Field> scalars = scalarsOf(*layout);
        try {
            if (const ValueSource source =
                    findValue(kernel_->userName(uniform.name), scalars.size(), {}, pass_.spec(), builder))
                uniforms_.push_back(
                    {{uniform.name, scalars[0].scalar, std::vector<double>(scalars.size())}, source});
        } catch (const Error&) {
            continue; // A value that does not fit is no error on the driver either.
        }
    }
}

Bindings ShaderBindings::resolve(Frame& frame) {
    const Home home{kernel_->device};
    const auto memoryOf = [&](Resource& resource) {
        resource.storage().bring(home); // Only what the driver has dropped is not there yet.
        return &resource.storage().memory(home);
    };
    Bindings bindings{.tag = tag_};
    for (const Block& block : blocks_) {
        std::string constants(block.size, '\0');
        for (const Member& member : block.members) {
            std::vector<double> numbers(member.scalars.size());
            member.source(frame.scope(), numbers.data());
            for (std::size_t i = 0; i < numbers.size(); ++i)
                storeWrapping(member.scalars[i].scalar, &constants[member.scalars[i].offset], numbers[i]);
        }
        bindings.blocks.push_back(
            {block.name, block.resource ? memoryOf(*block.resource) : nullptr, std::move(constants)});
    }
    for (Texture& texture : textures_) {
        Memory* memory = texture.copy ? &texture.copy->memory(home) : memoryOf(*texture.levels[0]);
        if (texture.copy)
            frame.untimed([&] {
                for (std::size_t level = 0; level < texture.levels.size(); ++level)
                    memory->copyToLevel(static_cast<int>(level), *memoryOf(*texture.levels[level]),
                                        texture.flips);
            });
        bindings.textures.push_back({texture.name, memory, texture.sampler});
    }
    for (const auto& [declared, source] : uniforms_)
        if (bindings.uniforms.push_back(declared); source)
            source(frame.scope(), bindings.uniforms.back().numbers.data());
    return bindings;
}

void ShaderBindings::addPrinting(Frame& frame, Bindings& bindings) const {
    if (kernel_->prints)
        frame.printer()->bind(kernel_, pass_, bindings);
}

bool ShaderBindings::samples(const Resource& resource) const {
    return std::ranges::any_of(textures_, [&](const Texture& texture) {
        return texture.levels[0] == &resource && !texture.copy &&
               findNamed(kernel_->pipeline->textures, texture.name);
    });
}

} // namespace gpulab
