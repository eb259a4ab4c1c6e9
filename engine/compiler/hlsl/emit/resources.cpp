#include "compiler/hlsl/emit/resources.h"

#include "compiler/hlsl/packing.h"

namespace gpulab::hlsl::emit {
namespace {

template <class Entry>
Entry* entryFor(std::deque<Entry>& entries, const Variable& variable) {
    for (Entry& entry : entries)
        if (entry.variable == &variable)
            return &entry;
    return nullptr;
}

std::size_t glslAlignment(const Type& vector) {
    return sizeOf(scalarOf(vector.base)) * (vector.columns == 3 ? 4 : vector.columns);
}

/// The type's std430 alignment, or 0 if std430 would put some number elsewhere than `layout` does.
std::size_t std430Alignment(const Type& type, const Layout& layout) {
    if (holds16Bits(type))
        return 0;
    if (type.kind == Type::Kind::Scalar || type.kind == Type::Kind::Vector)
        return glslAlignment(type);
    if (type.kind == Type::Kind::Array) {
        const std::size_t alignment = std430Alignment(*type.element, layout.children[0]);
        return alignment > 0 && layout.stride % alignment == 0 ? alignment : 0;
    }
    std::size_t widest = 0; // Stays so for a matrix or an empty struct.
    for (std::size_t i = 0; i < type.members.size(); ++i) {
        const std::size_t alignment = std430Alignment(*type.members[i].type, layout.children[i]);
        if (alignment == 0 || layout.children[i].offset % alignment != 0)
            return 0;
        widest = std::max(widest, alignment);
    }
    return widest > 0 && layout.size % widest == 0 ? widest : 0;
}

/// Whether std140 can put a member there without padding it, which might cover the next one.
bool suitsStd140(const Type& type, const Layout& layout) {
    if (holds16Bits(type))
        return false;
    switch (type.kind) {
    case Type::Kind::Scalar:
    case Type::Kind::Vector: return layout.offset % glslAlignment(type) == 0;
    case Type::Kind::Matrix: return type.base == Base::Float && type.rows == 4 && type.columns == 4;
    case Type::Kind::Array: return type.element->kind == Type::Kind::Vector && layout.children[0].size == 16;
    default: return false;
    }
}

Layout withMembers(const Layout& layout, const std::set<std::size_t>& members) {
    Layout chosen = layout;
    chosen.children.clear();
    for (const std::size_t member : members)
        chosen.children.push_back(layout.children[member]);
    return chosen;
}

std::string defaultFormat(const Type& texel) {
    return fmt::format("{}32{}",
                       texel.columns == 1   ? "r"
                       : texel.columns == 2 ? "rg"
                                            : "rgba",
                       texel.base == Base::Float ? "f"
                       : texel.base == Base::Int ? "i"
                                                 : "ui");
}

} // namespace

Buffer& Resources::buffer(const Variable& variable) {
    if (Buffer* known = entryFor(buffers_, variable))
        return *known;
    const bool raw = variable.type->object == Object::ByteAddressBuffer;
    const Type& element = raw ? types_.vector(Base::Uint) : *variable.type->element;
    Buffer made{&variable, layoutOf(element, Packing::Tight, variable.where)};
    if (made.element.size == 0)
        failKernel(variable.where, fmt::format("the elements of '{}' are empty", variable.name));
    const std::size_t alignment = std430Alignment(element, made.element);
    made.native = !raw && alignment > 0 && made.element.size % alignment == 0;
    if (made.native)
        types_.name(element, variable.where);
    made.memory.name = variable.name;
    made.memory.array = names_.global(variable.name);
    if (holds16Bits(element)) {
        made.memory.wordBytes = 2;
        library_.require("GL_EXT_shader_16bit_storage");
    }
    if (raw && target_.guards) {
        made.memory.reader = names_.global("load_" + variable.name);
        made.memory.writer = names_.global("store_" + variable.name);
    }
    return buffers_.emplace_back(std::move(made));
}

std::string Resources::length(const Variable& variable) {
    const Buffer& found = buffer(variable);
    const std::string length = fmt::format("uint({}.length())", found.memory.array);
    const std::size_t words = found.element.size / found.memory.wordBytes;
    return found.native || words == 1 ? length : fmt::format("{} / {}u", length, words);
}

const std::string& Resources::alias(const Variable& variable, const std::string& type) {
    std::string& name = buffer(variable).aliases[type];
    if (name.empty())
        name = names_.global(variable.name + (type == "int" ? "_signed" : "_as_" + type));
    return name;
}

const WordMemory& Resources::halves(const Variable& variable) {
    WordMemory& memory = buffer(variable).halves;
    if (memory.array.empty()) {
        library_.require("GL_EXT_shader_16bit_storage");
        memory = {.name = variable.name + "_halves", .array = alias(variable, "uint16_t"), .wordBytes = 2};
        memory.reader = target_.guards ? names_.global("load_" + memory.name) : "";
        memory.writer = target_.guards ? names_.global("store_" + memory.name) : "";
    }
    return memory;
}

const std::string& Resources::counter(const Variable& variable, bool goesDown) {
    Buffer& counted = buffer(variable);
    if (counted.counter.empty()) {
        counted.counter = names_.global(counterName(variable.name));
        counted.isConsumed = goesDown;
    }
    counted.isConsumed &= goesDown;
    return counted.counter;
}

const Texture& Resources::texture(const Variable& variable, const Variable* sampler, bool compares) {
    for (Texture& known : textures_)
        if (known.variable == &variable && known.compares == compares &&
            (!sampler || !known.sampler || known.sampler == sampler)) {
            known.sampler = sampler ? sampler : known.sampler;
            return known;
        }
    const Type& texel = types_.vector(widened(variable.type->element->base), variable.type->element->columns);
    if (texel.base != Base::Float && texel.base != Base::Int && texel.base != Base::Uint)
        failKernel(variable.where, fmt::format("a texture of {} is not supported; use float, int or uint, or "
                                               "a vector of them",
                                               toString(texel)));
    const std::string bound =
        variable.type->writable && target_.imageFormat ? target_.imageFormat(variable.name) : "";
    const Base boundBase = bound.ends_with("ui")  ? Base::Uint
                           : bound.ends_with('i') ? Base::Int
                                                  : Base::Float;
    if (!bound.empty() && (bound == "depth" || boundBase != texel.base))
        failKernel(variable.where, fmt::format("'{}' is a {}, which cannot write to a texture of format {}",
                                               variable.name, toString(*variable.type), bound));
    return textures_.emplace_back(
        Texture{&variable, names_.global(variable.name), &texel,
                axesOf(variable.type->textureKind) + isArray(variable.type->textureKind),
                bound.empty() ? defaultFormat(texel) : bound, sampler, compares});
}

Lvalue Resources::constant(const Variable& block, std::size_t member) {
    Constants* constants = entryFor(constants_, block);
    if (!constants)
        constants = &constants_.emplace_back(
            Constants{&block, layoutOf(*block.type, Packing::ConstantBuffer, block.where)});
    const Member& declared = block.type->members[member];
    const Layout& layout = constants->layout.children[member];
    if (suitsStd140(*declared.type, layout)) {
        std::string& name = constants->named[member];
        if (name.empty())
            name = names_.global(declared.name);
        types_.name(*declared.type);
        return {.type = declared.type, .text = name};
    }
    if (constants->inWords.empty())
        constants->memory = {.name = block.name,
                             .array = names_.global(block.name + "_rows"),
                             .reader = names_.global("load_" + block.name)};
    constants->inWords.insert(member);
    if (holds16Bits(*declared.type) && constants->halves.name.empty())
        constants->halves = {.name = block.name + "_halves",
                             .reader = names_.global("load_" + block.name + "_halves"),
                             .wordBytes = 2};
    const WordMemory& memory = holds16Bits(*declared.type) ? constants->halves : constants->memory;
    return {.kind = Lvalue::Kind::Words,
            .type = declared.type,
            .memory = &memory,
            .offset = layout.offset / memory.wordBytes,
            .layout = layout};
}

std::string Resources::local(std::string_view wanted) {
    return names_.local(wanted, [](const std::string&) { return false; });
}

std::string Resources::addBlock(Translation& translation, const Variable& variable, BlockInfo info) {
    info.name = names_.global(variable.name + "_block");
    translation.bindingNames[info.name] = variable.name;
    return translation.blocks.emplace_back(std::move(info)).name;
}

void Resources::declare(Translation& translation, const Buffer& buffer) {
    const Variable& variable = *buffer.variable;
    Layout list = arrayLayout(buffer.element, 0, buffer.element.size);
    list.name = variable.name;
    const BlockInfo info{.layout = {.kind = Layout::Kind::Struct, .size = 0, .children = {list}},
                         .access = buffer.access,
                         .raw = variable.type->object == Object::ByteAddressBuffer};
    const auto add = [&](const std::string& element, const std::string& array) {
        translation.code.append(fmt::format("layout(std430) {}{}buffer {} {{ {} {}[]; }};",
                                            variable.coherent ? "coherent " : "",
                                            variable.type->writable ? "" : "readonly ",
                                            addBlock(translation, variable, info), element, array),
                                variable.where);
    };
    add(buffer.native                  ? types_.name(*variable.type->element)
        : buffer.memory.wordBytes == 2 ? "uint16_t"
                                       : "uint",
        buffer.memory.array);
    for (const auto& [type, name] : buffer.aliases)
        add(type, name);
    for (const WordMemory* memory : {&buffer.memory, &buffer.halves})
        if (!memory->reader.empty())
            declareWordFunctions(translation.code, buffer, *memory);
    if (buffer.counter.empty())
        return;
    Layout count = vectorLayout(Scalar::U32, 1);
    count.name = counterName(variable.name);
    const std::string block =
        addBlock(translation, {.name = count.name},
                 {.layout = {.kind = Layout::Kind::Struct, .size = count.size, .children = {count}},
                  .access = {true, true, true},
                  .counts = variable.name,
                  .startsFull = buffer.isConsumed});
    translation.code.append(fmt::format("layout(std430) buffer {} {{ uint {}; }};", block, buffer.counter),
                            variable.where);
}

void Resources::declareWordFunctions(MappedSource& code, const Buffer& buffer, const WordMemory& memory) {
    const Location& where = buffer.variable->where;
    const bool isHalf = memory.wordBytes == 2;
    if (buffer.access.reads)
        code.append(
            fmt::format("uint {0}(uint {1}) {{ return {1} < uint({2}.length()) ? {3}({2}[{1}]) : 0u; }}",
                        memory.reader, local("at"), memory.array, isHalf ? "uint" : ""),
            where);
    if (buffer.access.writes)
        code.append(
            fmt::format(
                "void {0}(uint {1}, uint {3}) {{ if ({1} < uint({2}.length())) {2}[{1}] = {4}({3}); }}",
                memory.writer, local("at"), memory.array, local("value"), isHalf ? "uint16_t" : ""),
            where);
}

void Resources::declareNamed(Translation& translation, const Constants& constants) {
    const Variable& variable = *constants.variable;
    std::set<std::size_t> members;
    std::map<std::size_t, std::size_t> byOffset;
    for (const auto& [member, name] : constants.named) {
        members.insert(member);
        byOffset[constants.layout.children[member].offset] = member;
    }
    const std::string block = addBlock(
        translation, variable,
        {.storage = false, .layout = withMembers(constants.layout, members), .access = {true, false}});
    translation.code.append(fmt::format("layout(std140) uniform {} {{", block), variable.where);
    for (const auto& [offset, index] : byOffset) {
        const Member& member = variable.type->members[index];
        // An HLSL row is a GLSL column.
        const bool transposed = member.type->kind == Type::Kind::Matrix && !member.rowMajor;
        translation.code.append(fmt::format("    layout(offset = {}{}) {} {};", offset,
                                            transposed ? ", row_major" : "", types_.name(*member.type),
                                            constants.named.at(index)),
                                member.where);
    }
    translation.code.append("};", variable.where);
}

void Resources::declareWords(Translation& translation, const Constants& constants) {
    const Variable& variable = *constants.variable;
    const std::string block = addBlock(translation, variable,
                                       {.storage = false,
                                        .layout = withMembers(constants.layout, constants.inWords),
                                        .access = {true, false}});
    const std::size_t rows = std::max<std::size_t>((constants.layout.size + 15) / 16, 1);
    translation.code.append(
        fmt::format("layout(std140) uniform {} {{ uvec4 {}[{}]; }};", block, constants.memory.array, rows),
        variable.where);
    translation.code.append(
        fmt::format("uint {0}(uint {1}) {{ return {1} < {3}u ? {2}[{1} / 4u][{1} % 4u] : 0u; }}",
                    constants.memory.reader, local("at"), constants.memory.array, rows * 4),
        variable.where);
    if (!constants.halves.reader.empty())
        translation.code.append(
            fmt::format("uint {0}(uint {1}) {{ return {2}({1} / 2u) >> {1} % 2u * 16u & 0xffffu; }}",
                        constants.halves.reader, local("at"), constants.memory.reader),
            variable.where);
}

void Resources::declare(Translation& translation, const Texture& texture) {
    const Variable& variable = *texture.variable;
    const std::string qualifiers = variable.type->writable ? fmt::format("layout({}) {}", texture.format,
                                                                         variable.coherent ? "coherent " : "")
                                                           : "";
    const Base base = texture.texel->base;
    translation.code.append(fmt::format("{}uniform {}{}{}{} {};", qualifiers,
                                        base == Base::Float ? ""
                                        : base == Base::Int ? "i"
                                                            : "u",
                                        variable.type->writable ? "image" : "sampler",
                                        suffixOf(variable.type->textureKind),
                                        texture.compares ? "Shadow" : "", texture.name),
                            variable.where);
    translation.bindingNames[texture.name] = variable.name;
    if (texture.sampler)
        translation.samplers[texture.name] = texture.sampler->name;
}

void Resources::declare(Translation& translation) {
    for (const Constants& constants : constants_) {
        if (!constants.named.empty())
            declareNamed(translation, constants);
        if (!constants.inWords.empty())
            declareWords(translation, constants);
    }
    for (const Buffer& buffer : buffers_)
        declare(translation, buffer);
    for (const Texture& texture : textures_)
        declare(translation, texture);
    if (!translation.bindingNames.empty())
        translation.code.append("");
}

} // namespace gpulab::hlsl::emit
