#include "sim/decode/decoder.h"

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
    case spv::StorageClassInput: {
        const std::optional<Reg> ofPixel =
            kernel_.fragment ? fragmentInput(id, *result.layout) : std::nullopt;
        result.address.base =
            ofPixel
                ? *ofPixel
                : emitter_
                      .builtIn(builtInOf(module_.decoration(id, spv::DecorationBuiltIn).value_or(0), name))
                      .reg;
        result.readOnly = true;
        break;
    }
    case spv::StorageClassOutput: outputs_.push_back(id); [[fallthrough]];
    case spv::StorageClassPrivate:
        result.address.base = emitter_.allocateGlobal(count);
        for (std::size_t word = 0; word < count; ++word) {
            program_.globals.push_back({result.address.base + static_cast<Reg>(word), initial[word]});
            if (variable.operands.size() == 1)
                program_.unsetGlobals.push_back(program_.globals.back().reg);
        }
        break;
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
        if (!constant && pointer.choice)
            throw NotSupported(
                fmt::format("two variable indices into '{}', an array of blocks or images", pointer.name));
        if (!constant) {
            // A load from an array as long gives the index its check.
            pointer.choices = module_.lengthOf(outer);
            pointer.choice = number(index).as(Scalar::U32);
            const Layout* table =
                &program_.layouts.emplace_back(arrayLayout(vectorLayout(Scalar::U32, 1), pointer.choices, 4));
            Pointer entry{Space::Local, index, 0, table, table->children.data(), address.suffix};
            entry.address = {.base = emitter_.allocate(pointer.choices),
                             .indices = {{pointer.choice->reg, true, 4, pointer.choices, 0, address.suffix}}};
            emitter_.emit({.op = Op::Clear, .to = entry.address.base, .detail = pointer.choices});
            emitter_.emitFor(Scalar::U32, {.op = Op::Load, .detail = addressOf(entry, AccessKind::Load)});
        }
        const std::string text = constant ? fmt::format("[{}]", *constant) : "[?]";
        pointer.name += text;
        address.suffix += text;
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

bool Decoder::decodeChoices(const Statement& statement) {
    const spv::Op op = statement.op;
    const bool accesses =
        op == spv::OpLoad || op == spv::OpStore || op == spv::OpArrayLength || op == spv::OpAtomicFAddEXT ||
        (op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor) ||
        (op >= spv::OpImageSampleImplicitLod && op <= spv::OpImageQuerySamples && op != spv::OpImage);
    const auto found = accesses ? pointers_.find(statement[0]) : pointers_.end();
    if (found == pointers_.end() || !found->second.choice || (op == spv::OpLoad && !found->second.whole))
        return false;
    const Pointer any = found->second;
    const std::uint32_t count = statement.type != 0 ? module_.wordsOf(statement.type) : 0;
    const Reg result = emitter_.allocate(count);
    emitter_.emit({.op = Op::Clear, .to = result, .detail = count});
    for (std::uint32_t i = 0; i < any.choices; ++i) {
        Pointer& one = found->second = any;
        one.choice.reset();
        for (std::string* text :
             {&one.name, one.address.indices.empty() ? &one.address.suffix : &one.address.indices[0].prefix})
            *text = replaceAll(*text, "[?]", fmt::format("[{}]", i));
        emitter_.onlyIf(equal(*any.choice, integer(i)), [&] {
            decode(statement);
            if (count > 0)
                emitter_.copy(result, words(statement.result));
        });
    }
    found->second = any;
    if (count > 0)
        define(statement, rangeOf(result, count));
    return true;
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

} // namespace gpulab::sim
