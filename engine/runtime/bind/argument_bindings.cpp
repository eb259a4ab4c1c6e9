#include "runtime/bind/argument_bindings.h"

#include "compiler/clang/opencl_source.h"
#include "runtime/bind/binding_checks.h"
#include "runtime/build/builder.h"

#include <fmt/format.h>

namespace gpulab {

using ArgumentKind = KernelArgument::Kind;

ArgumentBindings::ArgumentBindings(const Kernel& kernel, const EntryPoint& entry, Pass& pass,
                                   Builder& builder)
    : kernel_(kernel), entry_(entry), pass_(pass), compute_(std::get<ComputeSpec>(pass.spec().kind)) {
    for (const KernelArgument& argument : entry.arguments) {
        const Location where = locate(argument.name);
        if (argument.kind == ArgumentKind::Unsupported)
            failKernel(where, whyUnsupported(argument));
        arguments_.push_back(argument.kind == ArgumentKind::Local   ? bindLocal(argument, builder)
                             : argument.kind == ArgumentKind::Image ? bindImage(argument, builder)
                             : argument.kind == ArgumentKind::Buffer
                                 ? bindPointer(argument, builder)
                                 : Binding{.value = findValue(argument.name, *argument.layout, false, where,
                                                              pass.spec(), builder)});
        if (argument.kind == ArgumentKind::Value && !arguments_.back().value)
            failNoValue(argument.name, where, pass.spec(), builder);
    }
    for (const KernelVariable& variable : entry.variables)
        variables_.push_back(bindVariable(variable, builder));
    const auto warnUnlessArgument = [&](const std::string& name, const Location& where) {
        if (!findNamed(entry.arguments, name))
            builder.warn(where, fmt::format("the kernel {} has no argument '{}'{}", entry.name, name,
                                            suggestion(name, namesOf(entry.arguments))));
    };
    for (const auto* list : {&compute_.local, &compute_.offsets})
        for (const NamedValues& each : *list)
            warnUnlessArgument(each.name, each.where);
    for (const Word& name : compute_.nulls)
        warnUnlessArgument(name.text, name.where);
}

Location ArgumentBindings::locate(const std::string& name) const {
    const Location where = kernel_.stages[0].code.locateName(name.substr(0, name.find_first_of(".[")),
                                                             entry_.name.substr(0, entry_.name.find('<')));
    return where.line > 0 || entry_.where.line == 0 ? where : entry_.where;
}

Memory& ArgumentBindings::memoryOf(const Binding& binding) const {
    return binding.resource->storage().memory({kernel_.device, binding.linear});
}

ArgumentBindings::Binding ArgumentBindings::bindLocal(const KernelArgument& argument,
                                                      Builder& builder) const {
    const NamedValues* bytes = findNamed(compute_.local, argument.name);
    if (!bytes)
        failInput(
            locate(argument.name),
            fmt::format("the pass must give the size of '{0}' in bytes, as in \"local\": {{ \"{0}\": 1024 }}",
                        argument.name));
    builder.use(bytes->values);
    return {.bytes = bytes->values.data()};
}

ArgumentBindings::Binding ArgumentBindings::bindImage(const KernelArgument& argument,
                                                      Builder& builder) const {
    const Location where = locate(argument.name);
    Resource& resource = builder.bind(pass_.spec(), {argument.name}, true, where);
    if (resource.shape().kind != kindOfOpenClImage(argument.typeName))
        failKernel(where, fmt::format("{} is {}, so '{}' cannot be an {}", resource.name(),
                                      resource.desc().describe(), argument.name, argument.typeName));
    if (!kernel_.device->hasFormatOf(resource.desc()))
        failInput(
            where,
            fmt::format("{} is {}, and this OpenCL device has no images of that format; use one with 1 or 4 "
                        "channels, or take the texture as a global pointer",
                        resource.name(), resource.desc().typeName()));
    for (const ImageCall& call : imageCallsOf(argument.name, entry_.name, kernel_.stages[0].code))
        builder.report(checkImageCall(call.function, resource, call.where));
    pass_.noteNeed(resource, argument.reads, argument.writes);
    return {&resource};
}

ArgumentBindings::Binding ArgumentBindings::bindPointer(const KernelArgument& argument,
                                                        Builder& builder) const {
    if (std::ranges::count(compute_.nulls, argument.name, &Word::text) > 0)
        return {};
    const Location where = locate(argument.name);
    const ResourceSpec* found = builder.findResource(pass_.spec(), {argument.name});
    Resource& resource = builder.bind(pass_.spec(), {argument.name}, found && found->isTexture, where);
    if (const std::uint64_t most = kernel_.device->info().maxStorageBlockBytes;
        resource.shape().bytes() > most)
        failInput(where, fmt::format("{} takes {}, and a buffer on this {} device holds at most {}",
                                     resource.name(), formatBytes(resource.shape().bytes()),
                                     nameOf(kernel_.language), formatBytes(most)));
    if (argument.layout)
        builder.checkBuffer(pass_.spec(),
                            {kernel_.language, argument.name, where, arrayShape(*argument.layout, 0)},
                            resource);
    else if (argument.typeName != "void")
        builder.warn(
            where,
            fmt::format("gpulab cannot work out the layout of {}, so it has not compared it with that of {}",
                        argument.typeName, resource.name()));
    pass_.noteNeed(resource, argument.reads, argument.writes, resource.isTexture());
    const NamedValues* offset = findNamed(compute_.offsets, argument.name);
    if (offset)
        builder.use(offset->values);
    return {&resource, resource.isTexture(), offset ? offset->values.data() : nullptr};
}

ArgumentBindings::Binding ArgumentBindings::bindVariable(const KernelVariable& variable,
                                                         Builder& builder) const {
    const Location where = kernel_.stages[0].code.locateName(variable.name);
    if (!builder.findResource(pass_.spec(), {variable.name})) {
        const bool isGiven = findNamed(pass_.spec().set, variable.name) ||
                             findNamed(builder.lesson().params, variable.name) ||
                             findNamed(builder.lesson().lets, variable.name);
        return {.value = isGiven
                             ? findValue(variable.name, variable.layout, false, where, pass_.spec(), builder)
                             : ValueSource()};
    }
    Resource& resource = builder.bind(pass_.spec(), {variable.name}, false, where);
    if (resource.shape().bytes() < variable.layout.size)
        failInput(where, fmt::format("'{}' takes {} bytes, and {} has only {}", variable.name,
                                     formatCount(variable.layout.size), resource.name(),
                                     formatCount(resource.shape().bytes())));
    const Layout* element = &variable.layout;
    while (element->kind == Layout::Kind::Array && !element->isVector())
        element = element->children.data();
    builder.checkBuffer(pass_.spec(), {kernel_.language, variable.name, where, arrayShape(*element, 0)},
                        resource);
    pass_.noteNeed(resource, true, variable.writable);
    return {&resource};
}

Bindings::Block ArgumentBindings::blockOf(const KernelVariable& variable, const Binding& binding,
                                          const LessonScope& scope) const {
    Bindings::Block block{variable.name, binding.resource ? &memoryOf(binding) : nullptr,
                          binding.resource ? "" : variable.initial};
    if (!binding.value)
        return block;
    const std::vector<Field> fields = scalarsOf(variable.layout);
    std::vector<double> numbers(fields.size());
    binding.value(scope, numbers.data());
    for (std::size_t i = 0; i < fields.size(); ++i)
        bytesOf({"", fields[i].scalar, {numbers[i]}})
            .copy(&block.constants.at(fields[i].offset), sizeOf(fields[i].scalar));
    return block;
}

Bindings ArgumentBindings::resolve(const LessonScope& scope) const {
    Bindings resolved{.tag = static_cast<std::uint32_t>(pass_.index())};
    std::size_t localBytes = entry_.ownLocalBytes;
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
        const Binding& binding = arguments_[i];
        const KernelArgument& argument = entry_.arguments[i];
        if (argument.kind == ArgumentKind::Image) {
            resolved.textures.push_back({argument.name, &memoryOf(binding)});
        } else if (argument.kind == ArgumentKind::Buffer) {
            Bindings::Block& block = resolved.blocks.emplace_back(
                Bindings::Block{argument.name, binding.resource ? &memoryOf(binding) : nullptr});
            if (binding.bytes)
                block.offset = binding.bytes->whole(scope, "a pointer's offset", 0,
                                                    static_cast<std::int64_t>(block.memory->size()));
        } else if (argument.kind == ArgumentKind::Local) {
            const auto bytes = static_cast<std::size_t>(binding.bytes->whole(
                scope, "the size of local memory", kernel_.language == Language::OpenCl, INT32_MAX));
            localBytes += bytes;
            resolved.blocks.push_back({.name = argument.name, .localBytes = bytes});
        } else {
            const Layout& layout = *argument.layout;
            resolved.uniforms.push_back(
                {argument.name, layout.scalar, std::vector<double>(std::max<std::size_t>(layout.length, 1))});
            binding.value(scope, resolved.uniforms.back().numbers.data());
        }
    }
    for (std::size_t i = 0; i < variables_.size(); ++i)
        resolved.blocks.push_back(blockOf(entry_.variables[i], variables_[i], scope));
    if (const int most = kernel_.device->info().maxSharedBytes; localBytes > static_cast<std::size_t>(most))
        failInput(pass_.spec().where,
                  fmt::format("pass '{}' needs {} of {} memory, and this device has {}", pass_.spec().name,
                              formatBytes(localBytes),
                              kernel_.language == Language::Cuda ? "shared" : "local", formatBytes(most)));
    return resolved;
}

void ArgumentBindings::refuseStrayWrites() const {
    Diagnostics errors;
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
        const Resource* resource = arguments_[i].resource;
        if (const auto offset = resource ? memoryOf(arguments_[i]).takeStrayWrite() : std::nullopt)
            errors.push_back({Severity::Error, locate(entry_.arguments[i].name),
                              fmt::format("pass '{}' wrote {} {} ({}), at byte {}", pass_.spec().name,
                                          *offset < 0 ? "before the start of" : "past the end of",
                                          resource->name(), resource->desc().describe(), *offset)});
    }
    if (!errors.empty())
        throw Error(Fault::Kernel, errors, Symptom::BadAccess);
}

} // namespace gpulab
