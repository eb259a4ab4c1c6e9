#include "sim/decode/decoder.h"

namespace gpulab::sim {
namespace {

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

std::vector<Run> runsOfComponents(const Layout& vector, std::uint32_t components) {
    const auto words = static_cast<std::uint32_t>(sizeOf(vector.scalar) / 4);
    std::vector<Run> runs;
    for (std::uint32_t i = 0; i < vector.length; ++i) {
        if ((components >> i & 1) == 0)
            continue;
        const auto offset = static_cast<std::uint32_t>(i * vector.stride);
        if (runs.empty() || runs.back().offset + runs.back().words * 4 != offset)
            runs.push_back({offset, i * words});
        runs.back().words += words;
    }
    return runs;
}

} // namespace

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

std::int32_t Decoder::readOf(const Pointer& pointer) {
    using Origin = UnsetUse::Origin;
    const std::string& name = module_.name(pointer.root);
    if (pointer.space != Space::Local || (!isUsersVariable(name) && name != "param"))
        return -1;
    const bool isParameter = module_.definition(pointer.root).op == spv::OpFunctionParameter;
    program_.reads.push_back({pointer.name, pointer.whole, pointer.address.base,
                              isParameter       ? Origin::Parameter
                              : name == "param" ? Origin::Call
                                                : Origin::Variable});
    return static_cast<std::int32_t>(program_.reads.size() - 1);
}

Regs Decoder::load(const Pointer& pointer, std::uint32_t components) {
    noteUse(pointer);
    if (pointer.space <= Space::UniformBlock && module_.isNarrow(pointer.type))
        return accessNarrow(pointer, nullptr);
    const std::uint32_t count = module_.wordsOf(pointer.type);
    const bool inRegisters = pointer.space == Space::Local && pointer.address.indices.empty();
    const Reg first = pointer.address.base + static_cast<Reg>(pointer.address.offset / 4);
    if (inRegisters && pointer.readOnly)
        return rangeOf(first, count);
    const Reg to = emitter_.allocate(count);
    if (inRegisters) {
        emitter_.copy(to, rangeOf(first, count), readOf(pointer));
        return rangeOf(to, count);
    }
    emitter_.emit(
        {.op = Op::Load, .to = to, .detail = addressOf(pointer, AccessKind::Load), .read = readOf(pointer)});
    // glslang loads a whole vector for `v.xy`, which would look like a race with a write to `v.z`.
    if (module_.definition(pointer.type).op == spv::OpTypeVector && components != 0)
        program_.addresses.back().runs = runsOfComponents(*pointer.layout, components);
    return rangeOf(to, count);
}

void Decoder::store(const Pointer& pointer, const Regs& value) {
    noteUse(pointer);
    if (pointer.space == Space::Local && pointer.address.indices.empty())
        emitter_.copy(pointer.address.base + static_cast<Reg>(pointer.address.offset / 4), value);
    else if (pointer.space == Space::Buffer && module_.isNarrow(pointer.type))
        accessNarrow(pointer, &value);
    else
        emitter_.emit({.op = Op::Store, .detail = addressOf(pointer, AccessKind::Store, value)});
}

/// glslang copies an array that is no variable into one of this name before each look-up.
bool Decoder::isTableCopy(Id variable) const {
    return module_.name(variable) == "indexable" && source_.text.find("indexable") == std::string::npos;
}

Reg Decoder::constantTable(Id constant) {
    if (const auto found = tables_.find(constant); found != tables_.end())
        return found->second;
    const Regs& parts = words(constant);
    const Reg base = emitter_.allocateGlobal(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i)
        emitter_.preset(base + static_cast<Reg>(i), emitter_.valueOf(parts[i]));
    return tables_[constant] = base;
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
    else if (!isTableCopy(id))
        emitter_.emit({.op = Op::Declare, .to = base, .detail = count});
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
            define(statement, load(from, module_.componentsUsed(statement.result)));
        break;
    case spv::OpStore:
        if (module_.definition(statement[1]).op == spv::OpConstantComposite && isTableCopy(statement[0]))
            pointers_.at(statement[0]).address.base = constantTable(statement[1]);
        else
            store(pointer(statement[0]), words(statement[1]));
        break;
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
