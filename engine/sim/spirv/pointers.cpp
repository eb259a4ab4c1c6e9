#include "sim/spirv/decoder.h"

#include <utility>

namespace gpulab::sim {
namespace {

constexpr std::size_t mostOwnBytes = std::size_t{1} << 26;

BuiltIn builtInOf(std::uint32_t decoration, const std::string& name) {
    switch (decoration) {
    case spv::BuiltInNumWorkgroups: return BuiltIn::GroupCount;
    case spv::BuiltInWorkgroupId: return BuiltIn::GroupId;
    case spv::BuiltInLocalInvocationId: return BuiltIn::LocalId;
    case spv::BuiltInGlobalInvocationId: return BuiltIn::GlobalId;
    case spv::BuiltInLocalInvocationIndex: return BuiltIn::LocalIndex;
    case spv::BuiltInSubgroupSize: return BuiltIn::SubgroupSize;
    case spv::BuiltInNumSubgroups: return BuiltIn::SubgroupCount;
    case spv::BuiltInSubgroupId: return BuiltIn::SubgroupId;
    case spv::BuiltInSubgroupLocalInvocationId: return BuiltIn::SubgroupLane;
    case spv::BuiltInSubgroupEqMask: return BuiltIn::EqualMask;
    case spv::BuiltInSubgroupGeMask: return BuiltIn::GreaterOrEqualMask;
    case spv::BuiltInSubgroupGtMask: return BuiltIn::GreaterMask;
    case spv::BuiltInSubgroupLeMask: return BuiltIn::LessOrEqualMask;
    case spv::BuiltInSubgroupLtMask: return BuiltIn::LessMask;
    default: throw NotSupported(fmt::format("the built-in {}", name));
    }
}

void collectRuns(const Layout& layout, std::size_t offset, std::vector<Run>& runs) {
    if (layout.kind == Layout::Kind::Struct) {
        for (const Layout& member : layout.children)
            collectRuns(member, offset + member.offset, runs);
    } else if (layout.kind == Layout::Kind::Array) {
        for (std::size_t i = 0; i < layout.length; ++i)
            collectRuns(layout.children[0], offset + i * layout.stride, runs);
    } else {
        if (runs.empty() || runs.back().offset + runs.back().words * 4 != offset)
            runs.push_back({static_cast<std::uint32_t>(offset),
                            runs.empty() ? 0 : runs.back().firstWord + runs.back().words});
        runs.back().words += sizeOf(layout.scalar) / 4;
    }
}

bool isCoherent(const Module& module, Id id, int member = -1) {
    return module.decoration(id, spv::DecorationCoherent, member) ||
           module.decoration(id, spv::DecorationVolatile, member);
}

Id withoutArrays(const Module& module, Id type) {
    while (module.definition(type).op == spv::OpTypeArray)
        type = module.partOf(type);
    return type;
}

} // namespace

const Decoder::Pointer& Decoder::pointer(Id id) {
    if (const auto found = pointers_.find(id); found != pointers_.end())
        return found->second;
    if (module_.definition(id).op != spv::OpVariable)
        throw NotSupported(fmt::format("a pointer from {}", nameOf(module_.definition(id).op)));
    return pointers_[id] = globalPointer(module_.definition(id));
}

const Layout* Decoder::layoutOf(Id type, bool inBlock) {
    const Layout*& layout = layouts_[{type, inBlock}];
    if (!layout)
        layout = &program_.layouts.emplace_back(module_.layoutOf(type, inBlock));
    return layout;
}

Decoder::Pointer Decoder::localPointer(Id root, Id type, Reg base) {
    const Layout* layout = layoutOf(type, false);
    std::string name = module_.name(root);
    if (name.empty() || name == "indexable")
        name = "array";
    return {Space::Local, root, type, layout, layout, name, false, {.base = base, .suffix = name}};
}

Reg Decoder::builtIn(BuiltIn which) {
    for (const auto& [known, reg] : program_.builtIns)
        if (known == which)
            return reg;
    return program_.builtIns.emplace_back(which, emitter_.allocateGlobal(4)).second;
}

Decoder::Pointer Decoder::globalPointer(const Statement& variable) {
    const Id id = variable.result, type = module_.definition(variable.type)[1];
    const Id core = withoutArrays(module_, type);
    const spv::Op kind = module_.definition(core).op;
    const std::string name = module_.name(id);
    Pointer result{.root = id, .type = type, .name = name, .address = {.suffix = name}};
    result.address.coherent = isCoherent(module_, id);
    if (kind == spv::OpTypeImage || kind == spv::OpTypeSampledImage) {
        result.space = kind == spv::OpTypeImage ? Space::Image : Space::Sampler;
        return result;
    }
    if (variable[0] == spv::StorageClassUniform || variable[0] == spv::StorageClassStorageBuffer) {
        const bool storage = variable[0] == spv::StorageClassStorageBuffer ||
                             module_.decoration(core, spv::DecorationBufferBlock);
        result.space = storage ? Space::Buffer : Space::UniformBlock;
        result.name = module_.name(core);
        result.whole = layoutOf(core, true);
        result.layout = type == core ? result.whole : nullptr;
        if (result.whole->size > std::numeric_limits<std::uint32_t>::max())
            throw NotSupported(fmt::format("'{}', which is larger than 4 GiB", result.name));
        return result;
    }

    result = localPointer(id, type, 0);
    const std::size_t count = result.layout->size / 4;
    if (result.layout->size > mostOwnBytes)
        throw NotSupported(fmt::format("'{}', which is larger than {}", name, formatBytes(mostOwnBytes)));
    std::vector<std::uint32_t> initial(count);
    if (variable.operands.size() > 1)
        std::ranges::transform(words(variable[1]), initial.begin(),
                               [&](Reg reg) { return emitter_.valueOf(reg); });
    switch (variable[0]) {
    case spv::StorageClassWorkgroup:
        result.space = Space::Shared;
        result.address.coherent = true;
        return result;
    case spv::StorageClassUniformConstant:
        result.space = Space::Uniform;
        program_.uniformInitialisers.emplace_back(
            objectOf(result, AccessKind::Load),
            std::string(reinterpret_cast<char*>(initial.data()), count * 4));
        return result;
    case spv::StorageClassInput:
        result.address.base =
            builtIn(builtInOf(module_.decoration(id, spv::DecorationBuiltIn).value_or(0), name));
        result.readOnly = true;
        break;
    case spv::StorageClassPrivate:
        result.address.base = emitter_.allocateGlobal(count);
        for (std::size_t word = 0; word < count; ++word)
            program_.globals.push_back({result.address.base + static_cast<Reg>(word), initial[word]});
        break;
    case spv::StorageClassAtomicCounter: throw NotSupported(fmt::format("the atomic counter '{}'", name));
    default: throw NotSupported(fmt::format("the kind of variable that '{}' is", name));
    }
    if (isUsersName(name))
        program_.globalVariables.push_back({name, result.layout, rangeOf(result.address.base, count)});
    return result;
}

void Decoder::step(Pointer& pointer, Id index) {
    Address& address = pointer.address;
    const std::optional<std::uint32_t> constant = module_.constant(index);
    const Id outer = std::exchange(pointer.type, module_.partOf(pointer.type, constant.value_or(0)));
    if (!pointer.layout) {
        if (!constant)
            throw NotSupported(
                fmt::format("a variable index into '{}', an array of blocks or images", pointer.name));
        pointer.name += fmt::format("[{}]", *constant);
        address.suffix += fmt::format("[{}]", *constant);
        if (module_.definition(pointer.type).op == spv::OpTypeStruct)
            pointer.layout = pointer.whole;
        return;
    }
    const Layout& whole = *pointer.layout;
    if (whole.kind == Layout::Kind::Struct) {
        const std::uint32_t member = literal(index);
        pointer.layout = &whole.children.at(member);
        address.offset += pointer.layout->offset;
        address.suffix +=
            (address.suffix.empty() && address.indices.empty() ? "" : ".") + pointer.layout->name;
        address.coherent |= isCoherent(module_, outer, static_cast<int>(member));
        return;
    }
    pointer.layout = &whole.children.at(0);
    if (constant && *constant < whole.length) {
        address.offset += *constant * whole.stride;
        address.suffix += fmt::format("[{}]", *constant);
        return;
    }
    const Number value = number(index);
    address.indices.push_back({value.reg, isSigned(value.type), static_cast<std::uint32_t>(whole.stride),
                               static_cast<std::uint32_t>(whole.length), address.offset,
                               std::exchange(address.suffix, "")});
}

ObjectId Decoder::objectOf(const Pointer& pointer, std::optional<AccessKind> kind) {
    const auto [entry, added] =
        objects_.try_emplace({pointer.root, pointer.name}, static_cast<ObjectId>(kernel_.objects.size()));
    if (added) {
        MemoryObject object{pointer.space, pointer.name, "", pointer.whole ? *pointer.whole : Layout()};
        if (pointer.space == Space::Buffer || pointer.space == Space::UniformBlock)
            object.instance = module_.name(pointer.root) +
                              pointer.name.substr(std::min(pointer.name.find('['), pointer.name.size()));
        kernel_.objects.push_back(std::move(object));
    }
    kernel_.objects[entry->second].read |= kind && kind != AccessKind::Store;
    kernel_.objects[entry->second].written |= kind && kind != AccessKind::Load;
    return entry->second;
}

std::uint32_t Decoder::addressOf(const Pointer& pointer, AccessKind kind, Regs stored) {
    if (!pointer.layout)
        throw NotSupported(fmt::format("this use of '{}'", pointer.name));
    Address address = pointer.address;
    address.object = objectOf(pointer, kind);
    address.stored = std::move(stored);
    collectRuns(*pointer.layout, 0, address.runs);
    for (const Run& run : address.runs)
        address.extent = std::max(address.extent, run.offset + run.words * 4);
    program_.addresses.push_back(std::move(address));
    return static_cast<std::uint32_t>(program_.addresses.size() - 1);
}

void Decoder::noteUse(const Pointer& pointer) {
    const auto found = call_->locals.find(pointer.root);
    if (found == call_->locals.end())
        return;
    Usage& usage = found->second;
    if (!usage.last) {
        usage.slot.from = emitter_.here() + 1;
        usage.firstLine = line_;
    }
    usage.last = emitter_.here();
}

Regs Decoder::load(const Pointer& pointer) {
    noteUse(pointer);
    const std::uint32_t count = module_.wordsOf(pointer.type);
    const bool inRegisters = pointer.space == Space::Local && pointer.address.indices.empty();
    const Reg first = pointer.address.base + static_cast<Reg>(pointer.address.offset / 4);
    if (inRegisters && pointer.readOnly)
        return rangeOf(first, count);
    const Reg to = emitter_.allocate(count);
    if (inRegisters)
        emitter_.copy(to, rangeOf(first, count));
    else
        emitter_.emit({.op = Op::Load, .to = to, .detail = addressOf(pointer, AccessKind::Load)});
    return rangeOf(to, count);
}

void Decoder::store(const Pointer& pointer, const Regs& value) {
    noteUse(pointer);
    if (pointer.space == Space::Local && pointer.address.indices.empty())
        emitter_.copy(pointer.address.base + static_cast<Reg>(pointer.address.offset / 4), value);
    else
        emitter_.emit({.op = Op::Store, .detail = addressOf(pointer, AccessKind::Store, value)});
}

void Decoder::declareLocal(const Statement& variable) {
    const Id id = variable.result, type = module_.definition(variable.type)[1];
    const std::uint32_t count = module_.wordsOf(type);
    const Reg base = emitter_.allocate(count);
    pointers_[id] = localPointer(id, type, base);
    call_->locals[id].slot = {module_.name(id), pointers_[id].layout, rangeOf(base, count)};
    // Without this, what a group does could depend on the groups that ran before it.
    emitter_.silent = true;
    if (variable.operands.size() > 1)
        emitter_.copy(base, words(variable[1]));
    else
        emitter_.emit({.op = Op::Clear, .to = base, .detail = count});
    emitter_.silent = false;
}

bool Decoder::decodeMemory(const Statement& statement) {
    switch (statement.op) {
    case spv::OpVariable: declareLocal(statement); break;
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain: {
        Pointer part = pointer(statement[0]);
        for (const Id index : statement.operands.subspan(1))
            step(part, index);
        pointers_[statement.result] = std::move(part);
        break;
    }
    case spv::OpLoad:
        if (const Pointer& from = pointer(statement[0]);
            from.space == Space::Image || from.space == Space::Sampler)
            pointers_[statement.result] = from;
        else
            define(statement, load(from));
        break;
    case spv::OpStore: store(pointer(statement[0]), words(statement[1])); break;
    case spv::OpArrayLength: {
        const Pointer& block = pointer(statement[0]);
        const Layout& array = block.whole->children.at(statement[1]);
        program_.addresses.push_back({.object = objectOf(block, std::nullopt),
                                      .indices = {{.stride = static_cast<std::uint32_t>(array.stride),
                                                   .start = static_cast<std::uint32_t>(array.offset)}}});
        define(statement,
               {emitter_.emitFor(Scalar::U32,
                                 {.op = Op::ArrayLength,
                                  .detail = static_cast<std::uint32_t>(program_.addresses.size() - 1)})});
        break;
    }
    default: return decodeAtomic(statement);
    }
    return true;
}

} // namespace gpulab::sim
