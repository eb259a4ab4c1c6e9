#include "sim/lower/lowerer.h"

#include "sim/run/lane_mask.h"

#include <fmt/format.h>

namespace gpulab::sim {
namespace {

/// Stands for a component of a vector that is loaded only to be stored back.
constexpr Reg untouched = 0;

/// Threads that return early then stand at the end, where nobody waits for them.
void shortenJumps(Program& program) {
    std::vector<Instruction>& code = program.code;
    for (Pc pc = static_cast<Pc>(code.size()); pc-- > 0;)
        if (code[pc].op == Op::Jump || code[pc].op == Op::Branch)
            for (Pc* target : {&code[pc].detail, &code[pc].otherwise})
                if (const Instruction& next = code[*target];
                    *target > pc && next.op == Op::Jump && next.detail > *target)
                    *target = next.detail;
}

/// The type that an address calculation carries is that of the elements.
const ir::Type& resultTypeOf(const ir::Value& value) {
    static const ir::Type pointer{ir::Type::Kind::Pointer, 64, 8, 8};
    return value.is("getelementptr") ? pointer : *value.type;
}

} // namespace

Kernel lowerKernel(const ir::Module& module, const LaunchShape& shape) {
    for (PointerFacts facts;;) {
        const auto program = std::make_shared<Program>();
        Kernel kernel{.language = module.language, .groupSize = shape.groupSize, .program = program};
        Lowerer lowerer(module, shape, facts, kernel, *program);
        try {
            lowerer.lower();
        } catch (const NotSupported& what) {
            kernel.unsupported = {Severity::Warning, lowerer.where(),
                                  fmt::format("the simulator cannot run {}", what.what())};
        }
        if (facts.takeNews())
            continue;
        if (!kernel.unsupported)
            analyse(kernel, *program);
        return kernel;
    }
}

bool followsStoredPointers(const ir::Module& module, const std::string& symbol) {
    const LaunchShape shape{.symbol = symbol, .otherMemories = {"any other"}};
    const Kernel kernel = lowerKernel(module, shape);
    return findNamed(kernel.objects, shape.otherMemories[0]) != nullptr;
}

Lowerer::Lowerer(const ir::Module& module, const LaunchShape& shape, PointerFacts& facts, Kernel& kernel,
                 Program& program)
    : module_(module), shape_(shape), facts_(facts), kernel_(kernel), program_(program),
      emitter_(program, kernel.threads()), regions_(module, shape, facts, emitter_, kernel, program),
      accesses_(regions_, facts, emitter_, kernel, program) {
    for (int line = 1; const Location& origin : module.source.origins)
        lines_.try_emplace({origin.file, origin.line}, line++);
}

void Lowerer::lower() {
    if (kernel_.threads() > mostThreads)
        throw NotSupported(fmt::format("groups of more than {} threads", formatCount(mostThreads)));
    inlineCall(module_.functions.at(shape_.symbol), nullptr, {});
    for (const Pc exit : exits_)
        program_.code[exit].detail = emitter_.here();
    emitter_.emit({.op = Op::End, .silent = true});
    shortenJumps(program_);
}

Location Lowerer::where() const {
    return kernel_.sites.empty() ? Location{module_.source.file} : kernel_.sites[emitter_.site].where;
}

Words Lowerer::wordsOf(const ir::Value& value) {
    using Kind = ir::Value::Kind;
    if (value.kind == Kind::Local)
        return call_->values.at(value.name);
    if (value.kind == Kind::Global)
        return regions_.addressOfSymbol(value.name);
    if (value.kind == Kind::Operation) {
        if (std::optional<Words> result = lowerOperation(emitter_, value, operandsOf(value)))
            return std::move(*result);
        throw NotSupported(fmt::format("the instruction '{}'", value.name));
    }
    Words words;
    for (const ir::Value& part : value.operands)
        std::ranges::copy(emitter_.settled(wordsOf(part)), std::back_inserter(words));
    const Pieces pieces = piecesOf(*value.type);
    for (std::size_t i = words.size(); i < pieces.size(); ++i)
        words.push_back(
            {emitter_
                 .integer(value.kind == Kind::Bytes ? static_cast<unsigned char>(value.name.at(i))
                                                    : static_cast<std::uint32_t>(value.bits >> 32 * (i % 2)))
                 .reg});
    if (value.type->kind == ir::Type::Kind::Pointer)
        words[0].pointee = std::make_shared<const Pointee>(Pointee{.mayBeNull = true});
    return words;
}

std::vector<TypedWords> Lowerer::operandsOf(const ir::Value& value, std::size_t first) {
    std::vector<TypedWords> operands;
    for (const ir::Value& operand : std::span(value.operands).subspan(first))
        operands.push_back({wordsOf(operand), &resultTypeOf(operand)});
    return operands;
}

void Lowerer::allocate(const ir::Value& instruction) {
    if (const auto fixed = call_->fixedParameters.find(instruction.result);
        fixed != call_->fixedParameters.end()) {
        call_->values[instruction.result] = call_->values.at(fixed->second);
        return;
    }
    if (!instruction.operands.empty())
        throw NotSupported("an array whose length is no constant");
    const Region& region = regions_.addLocal(facts_.idOf(call_->id, &instruction), *instruction.type);
    call_->regions.push_back(region.id);
    call_->values[instruction.result] = regions_.addressOf(region);
}

void Lowerer::store(const ir::Value& instruction) {
    if (call_->fixedParameters.contains(instruction.operands[1].name) &&
        instruction.operands[1].kind == ir::Value::Kind::Local)
        return;
    const Words all = wordsOf(instruction.operands[0]);
    Pieces pieces;
    Words words;
    for (std::size_t i = 0; const Piece& piece : piecesOf(resultTypeOf(instruction.operands[0])))
        if (const Word& word = all.at(i++); word.reg != untouched) {
            pieces.push_back(piece);
            words.push_back(word);
        }
    accesses_.store(
        {wordsOf(instruction.operands[1]), instruction.alignment, contains(instruction.flags, "volatile")},
        pieces, words);
}

void Lowerer::declare(const ir::Value& instruction) {
    const ir::Value& storage = instruction.operands[0];
    if (storage.kind != ir::Value::Kind::Local || !call_->values.contains(storage.name))
        return;
    if (call_->fixedParameters.contains(storage.name))
        call_->map.declare(instruction.detail, wordsOf(storage));
    else if (Region* region = regions_.onlyTargetOf(wordsOf(storage));
             region && contains(call_->regions, region->id))
        call_->map.declare(instruction.detail, *region);
}

void Lowerer::lower(const ir::Value& instruction) {
    call_->map.enter(instruction.is("declare") ? ir::noNode : instruction.location);
    emitter_.operationName = "an operation";
    const std::string& opcode = instruction.name;
    if (opcode == "nothing" || lowerControl(instruction))
        return;
    if (opcode == "alloca")
        return allocate(instruction);
    if (opcode == "store")
        return store(instruction);
    if (opcode == "declare")
        return declare(instruction);
    Words result;
    if (opcode == "call")
        result = call(instruction);
    else if (opcode != "load")
        result = wordsOf(instruction);
    else if (const ir::Value& from = instruction.operands[0];
             from.kind == ir::Value::Kind::Local && call_->fixedParameters.contains(from.name))
        result = wordsOf(from);
    else if (call_->deadLoads.contains(instruction.result))
        result.assign(piecesOf(*instruction.type).size(), {untouched});
    else
        result =
            accesses_.load({wordsOf(from), instruction.alignment, contains(instruction.flags, "volatile")},
                           piecesOf(*instruction.type));
    call_->values[instruction.result] = std::move(result);
}

} // namespace gpulab::sim
