// The Lowerer's part for arguments and calls.
#include "base/limits.h"
#include "compiler/clang/ir/debug_info.h"
#include "compiler/clang/ir/entries.h"
#include "sim/lower/lowerer.h"

#include <fmt/format.h>

namespace gpulab::sim {
namespace {

bool isLocal(const ir::Value& value, const std::string& name) {
    return value.kind == ir::Value::Kind::Local && value.name == name;
}

/// clang copies each parameter to a variable. One that is only loaded afterwards can stay where it is, and a
/// constant or a pointer then keeps all that is known of it.
std::map<std::string, std::string> fixedParametersOf(const ir::Function& function) {
    std::map<std::string, std::string> fixed;
    std::map<std::string, int> loads;
    for (const ir::Block& block : function.blocks)
        for (const ir::Value& each : block.code)
            if (each.is("load") && each.operands[0].kind == ir::Value::Kind::Local)
                ++loads[fmt::format("{} {} {}", each.operands[0].name, each.type->size,
                                    each.type->scalar().bits)];
    for (const ir::Value& each : function.blocks[0].code) {
        if (!each.is("store") || each.operands[1].kind != ir::Value::Kind::Local)
            continue;
        const ir::Value &value = each.operands[0], &variable = each.operands[1];
        const bool isAllocated = std::ranges::any_of(function.blocks[0].code, [&](const ir::Value& other) {
            return other.is("alloca") && other.result == variable.name;
        });
        if (isAllocated && value.kind == ir::Value::Kind::Local &&
            findNamed(function.parameters, value.name) &&
            function.uses.at(variable.name) ==
                1 + loads[fmt::format("{} {} {}", variable.name, value.type->size,
                                      value.type->scalar().bits)])
            fixed[variable.name] = value.name;
    }
    return fixed;
}

/// For `p->y = 1` on a vector, clang loads and stores all of it, which would look like a race with `p->x =
/// 2`.
std::set<std::string> deadLoadsOf(const ir::Function& function) {
    std::set<std::string> dead;
    for (const ir::Block& block : function.blocks)
        for (auto load = block.code.begin(); load != block.code.end(); ++load) {
            if (!load->is("load") || load->type->kind != ir::Type::Kind::Vector ||
                !function.uses.contains(load->result) || function.uses.at(load->result) != 1)
                continue;
            const auto change = std::find_if(load, block.code.end(), [&](const ir::Value& each) {
                return !each.operands.empty() && isLocal(each.operands[0], load->result);
            });
            if (change == block.code.end() ||
                (!change->is("insertelement") && !change->is("shufflevector")) ||
                change->operands[2].kind == ir::Value::Kind::Local)
                continue;
            bool keepsPlaces = true;
            for (std::size_t i = 0; change->is("shufflevector") && i < load->type->length; ++i) {
                const std::vector<ir::Value>& mask = change->operands[2].operands;
                keepsPlaces &=
                    mask.size() == load->type->length && (mask[i].bits == i || mask[i].bits >= mask.size());
            }
            if (const ir::Value& next = *(change + 1);
                keepsPlaces && next.is("store") && isLocal(next.operands[0], change->result) &&
                function.uses.at(change->result) == 1 && next.operands[1].name == load->operands[0].name &&
                next.operands[1].operands.empty())
                dead.insert(load->result);
        }
    return dead;
}

} // namespace

std::vector<Words> Lowerer::kernelArguments(const ir::Function& function) {
    const EntryPoint entry = ir::entryOf(module_, function);
    const auto dynamic =
        std::ranges::find_if(entry.arguments, [](const KernelArgument& each) { return !each.parameter; });
    for (const ir::Global* global : ir::globalsUsedBy(module_, function)) {
        const auto variable = std::ranges::find(entry.variables, global->symbol, &KernelVariable::symbol);
        regions_.addGlobal(*global,
                           variable != entry.variables.end() ? variable->name : ir::nameOf(module_, *global),
                           dynamic != entry.arguments.end() ? dynamic->name : "");
    }
    std::vector<Words> arguments;
    for (std::size_t number = 0; number < function.parameters.size(); ++number) {
        const ir::Function::Parameter& parameter = function.parameters[number];
        const Pieces pieces = piecesOf(parameter.copied ? *parameter.copied : *parameter.type);
        Words& words = arguments.emplace_back(pieces.size());
        if (parameter.copied || parameter.type->kind != ir::Type::Kind::Pointer)
            words = accesses_.load({regions_.addressOf(regions_.addObject(
                                        facts_.idOf(0, &parameter), Space::Uniform,
                                        entry.parameters[number].name, entry.parameters[number].layout)),
                                    16},
                                   pieces);
        for (const KernelArgument& argument : entry.arguments) {
            using Kind = KernelArgument::Kind;
            const auto piece = std::ranges::find(pieces, Piece{static_cast<std::uint32_t>(argument.offset)});
            if (argument.parameter != number || argument.kind == Kind::Value || piece == pieces.end())
                continue;
            if (argument.kind == Kind::Unsupported)
                throw NotSupported(fmt::format("an argument of type {}", argument.typeName));
            const Space space = argument.kind == Kind::Buffer  ? Space::Buffer
                                : argument.kind == Kind::Local ? Space::Shared
                                : argument.writes              ? Space::Image
                                                               : Space::Sampler;
            Region& region =
                regions_.addArray(facts_.idOf(static_cast<int>(-1000 - argument.offset), &parameter), space,
                                  argument.name, argument.layout);
            region.imageKind = kindOfOpenClImage(argument.typeName).value_or(TextureKind::Flat);
            std::ranges::copy(regions_.addressOfArgument(region), words.begin() + (piece - pieces.begin()));
        }
    }
    return arguments;
}

Words Lowerer::inlineCall(const ir::Function& function, const ir::Value* instruction,
                          std::vector<Words> arguments) {
    if (std::ranges::any_of(calls_, [&](const Call* open) { return &open->function == &function; }))
        throw NotSupported(fmt::format("recursion, as in '{}'", ir::nameOf(module_, function)));
    if (std::ssize(calls_) > limits::kernelNesting)
        throw NotSupported(fmt::format("calls that are nested more than {} deep", limits::kernelNesting));
    const bool isUsed =
        !instruction ||
        (call_->map.isUsers() ? call_->function.uses.contains(instruction->result) : call_->isResultUsed);
    Call call{function,
              facts_.idOf(call_ ? call_->id : 0, instruction),
              isUsed,
              {module_, lines_, function, emitter_, kernel_, program_}};
    call.fixedParameters = fixedParametersOf(function);
    call.deadLoads = deadLoadsOf(function);
    call.result = emitter_.fresh(instruction ? piecesOf(*instruction->type).size() : 0);
    const bool wasSilent = emitter_.silent;
    emitter_.silent |= call.map.isUsers();
    if (!instruction)
        arguments = kernelArguments(function);
    const Reg firstRegister = emitter_.top();
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
        const ir::Function::Parameter& parameter = function.parameters[i];
        Words& value = call.values[parameter.name] = arguments.at(i);
        if (!parameter.copied)
            continue;
        const Region& copy = regions_.addLocal(facts_.idOf(call.id, &parameter), *parameter.copied);
        call.regions.push_back(copy.id);
        value = regions_.addressOf(copy);
        const auto alignment = static_cast<std::uint32_t>(parameter.copied->alignment);
        if (instruction)
            accesses_.copy({value, alignment}, {arguments[i], alignment},
                           {emitter_.integer(static_cast<std::uint32_t>(parameter.copied->size)).reg});
        else
            accesses_.store({value, alignment}, piecesOf(*parameter.copied), arguments[i]);
    }
    call_ = calls_.emplace_back(&call);
    lowerBlocks();
    call.map.finish();
    Words result = merged(&function, call.result);
    for (const RegionId region : call.regions)
        regions_.remove(region);
    emitter_.release(firstRegister);
    emitter_.silent = wasSilent;
    calls_.pop_back();
    call_ = calls_.empty() ? nullptr : calls_.back();
    return result;
}

void Lowerer::leaveKernel(const std::string& why) {
    emitter_.trap(emitter_.integer(1), ThreadFault::Kind::Assertion, why);
    exits_.push_back(emitter_.emit({.op = Op::Jump}));
}

Words Lowerer::callBuiltin(const ir::Value& instruction) {
    const std::string& symbol = instruction.operands[0].name;
    if (symbol.starts_with("llvm.lifetime") || symbol.starts_with("llvm.assume"))
        return {};
    BuiltinCall call{.arguments = operandsOf(instruction, 1),
                     .result = *instruction.type,
                     .isResultUsed = call_->map.isUsers() ? call_->function.uses.contains(instruction.result)
                                                          : call_->isResultUsed,
                     .shape = shape_,
                     .emitter = emitter_,
                     .regions = regions_,
                     .accesses = accesses_,
                     .kernel = kernel_,
                     .program = program_};
    for (const ir::Value& argument : std::span(instruction.operands).subspan(1))
        call.alignments.push_back(argument.alignment);
    readSymbol(symbol, call);
    if (call.name == "__assertfail" || call.name == "trap") {
        leaveKernel(call.name == "trap"
                        ? "traps, or reaches the end of a function that should return a value"
                        : fmt::format("fails assert({})", literalOf(regions_, call.arguments.at(0).words)));
        return {};
    }
    // A function that the user declared may have any name.
    if (module_.language == Language::OpenCl || !symbol.starts_with("_Z") ||
        symbol.find("__sim_") != std::string::npos)
        for (const auto lowerKind :
             {lowerThreadFunction, lowerVectorFunction, lowerMaths, lowerImageFunction, lowerPrinting})
            if (std::optional<Words> result = lowerKind(call))
                return std::move(*result);
    if (isOneOf(symbol, {"malloc", "free"}))
        throw NotSupported("malloc, free, new or delete in a kernel");
    throw NotSupported(
        fmt::format("a call of '{}', which it does not have and this file does not define", call.name));
}

Words Lowerer::call(const ir::Value& instruction) {
    const ir::Value& callee = instruction.operands[0];
    if (!callee.type)
        throw NotSupported(module_.language == Language::Cuda ? "inline PTX" : "inline assembly");
    if (callee.kind == ir::Value::Kind::Global && !module_.functions.contains(callee.name))
        return callBuiltin(instruction);
    const Region* target = regions_.onlyTargetOf(wordsOf(callee));
    if (!target || !target->function)
        throw NotSupported("virtual functions, or a function that is chosen at run time");
    std::vector<Words> arguments;
    for (const TypedWords& argument : operandsOf(instruction, 1))
        arguments.push_back(argument.words);
    return inlineCall(*target->function, &instruction, std::move(arguments));
}

} // namespace gpulab::sim
