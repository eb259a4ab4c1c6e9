#include "sim/decode/decoder.h"

#include "sim/decode/unused_words.h"

namespace gpulab::sim {
namespace {

/// Tells the jump that repeats each loop where the loop starts, and whether it may be waiting for another
/// thread.
void markLoops(const Kernel& kernel, Program& program) {
    // One past the latest access of each kind, or 0.
    Pc afterAtomic = 0, afterLoad = 0, afterGlobal = 0;
    for (Pc pc = 0; pc < program.code.size(); ++pc) {
        Instruction& instruction = program.code[pc];
        const Op op = instruction.op;
        if (op == Op::Load || op == Op::Atomic || op == Op::ImageLoad || op == Op::ImageAtomic) {
            const bool image = op >= Op::ImageLoad;
            if ((op == Op::Load && program.addresses[instruction.detail].coherent) ||
                (op == Op::ImageLoad && program.texels[instruction.detail].coherent))
                instruction.polls = Polls::Loads;
            if (instruction.polls == Polls::Nothing)
                continue;
            (instruction.polls == Polls::Atomics ? afterAtomic : afterLoad) = pc + 1;
            if (image || kernel.objects[program.addresses[instruction.detail].object].space != Space::Shared)
                afterGlobal = pc + 1;
        } else if ((op == Op::Jump || op == Op::Branch) && instruction.detail <= pc) {
            const Pc start = instruction.detail;
            instruction.loop = instruction.loop == noSite ? program.code[start].site : instruction.loop;
            instruction.polls = afterAtomic > start ? Polls::Atomics
                                : afterLoad > start ? Polls::Loads
                                                    : Polls::Nothing;
            program.waitsForGroups |= afterGlobal > start;
        }
    }
}

} // namespace

void analyse(const Kernel& kernel, Program& program) {
    markUnusedWords(kernel, program);
    markLoops(kernel, program);
}

Kernel decodeKernel(const std::vector<std::uint32_t>& spirv, const MappedSource& source) {
    Kernel kernel;
    const auto program = std::make_shared<Program>();
    kernel.program = program;
    std::optional<Module> module;
    std::optional<Decoder> decoder;
    try {
        const Uint3 size = module.emplace(spirv).groupSize();
        if (std::ranges::max(size) > mostThreads || std::ranges::min(size) == 0 ||
            std::uint64_t{size[0]} * size[1] * size[2] > mostThreads)
            throw NotSupported(fmt::format("groups of more than {} threads", formatCount(mostThreads)));
        kernel.groupSize = size;
        kernel.fragment = module->isFragment();
        decoder.emplace(*module, source, kernel, *program).decode();
        analyse(kernel, *program);
    } catch (const NotSupported& what) {
        kernel.unsupported = {Severity::Warning, decoder ? decoder->where() : Location{source.file},
                              fmt::format("the simulator cannot run {}", what.what())};
    }
    return kernel;
}

Decoder::Decoder(const Module& module, const MappedSource& source, Kernel& kernel, Program& program)
    : module_(module), source_(source), kernel_(kernel), program_(program),
      emitter_(program, kernel.threads()), values_(module.idCount()) {}

void Decoder::decode() {
    inlineCall(module_.entryPoint(), {}, 0);
    if (kernel_.fragment)
        finishFragment();
    emitter_.emit({.op = Op::End, .silent = true});
}

Location Decoder::where() const {
    return kernel_.sites.empty() ? Location{source_.file} : kernel_.sites[emitter_.site].where;
}

void Decoder::decode(const Statement& statement) {
    enterLine(statement.line);
    emitter_.operationName = "an operation";
    if (decodeChoices(statement) || decodeControl(statement) || decodeMemory(statement) ||
        decodeComposite(statement))
        return;
    if (statement.op == spv::OpExtInst)
        decodeStandard(statement);
    else if (!decodeArithmetic(statement) && !decodeBits(statement) && !decodeMatrix(statement) &&
             !decodeImage(statement) && !decodeFragment(statement) && !decodeSubgroup(statement) &&
             !decodeBallot(statement))
        throw NotSupported(fmt::format("the instruction {}", nameOf(statement.op)));
    narrowResult(statement);
}

void Decoder::enterLine(int line) {
    line_ = line;
    const auto [entry, added] = call_->sites.try_emplace(line, static_cast<SiteId>(kernel_.sites.size()));
    emitter_.site = entry->second;
    if (!added)
        return;
    Site site{.function = module_.name(call_->function), .glslLine = line, .caller = call_->caller};
    site.generated = line < 1 || line > std::ssize(source_.origins) || source_.origins[line - 1].line == 0;
    if (!site.generated)
        site.where = {source_.origins[line - 1].file, source_.origins[line - 1].line};
    else
        site.where = site.caller == noSite ? Location{source_.file} : kernel_.sites[site.caller].where;
    kernel_.sites.push_back(std::move(site));
    program_.frameOfSite.push_back(call_->frame);
}

const Regs& Decoder::words(Id id) {
    Regs& value = values_.at(id);
    if (value.empty())
        value = constantWords(module_.definition(id));
    return value;
}

Regs Decoder::constantWords(const Statement& constant) {
    switch (constant.op) {
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue: return {integer(1).reg};
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse: return {integer(0).reg};
    case spv::OpConstant:
    case spv::OpSpecConstant: {
        if (module_.storedScalarOf(constant.type) == Scalar::F16)
            return {integer(std::bit_cast<std::uint32_t>(fromHalf(constant[0]))).reg};
        const std::uint64_t high = constant.operands.size() > 1 ? constant[1] : 0;
        return wordsOf({emitter_.constant(module_.scalarOf(constant.type), constant[0] | high << 32)});
    }
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite: {
        Regs all;
        for (const Id part : constant.operands)
            all.insert(all.end(), words(part).begin(), words(part).end());
        return all;
    }
    case spv::OpUndef:
    case spv::OpConstantNull: {
        const std::uint32_t count = module_.wordsOf(constant.type);
        Regs zeros = rangeOf(emitter_.allocateGlobal(count), count);
        if (constant.op == spv::OpUndef)
            program_.unsetGlobals.insert(program_.unsetGlobals.end(), zeros.begin(), zeros.end());
        return zeros;
    }
    default: throw NotSupported(fmt::format("the value of an {}", nameOf(constant.op)));
    }
}

Numbers Decoder::numbers(Id id) {
    const Scalar type = module_.scalarOf(module_.typeOf(id));
    const Regs& regs = words(id);
    Numbers all;
    for (std::size_t word = 0; word < regs.size(); word += sizeOf(type) / 4)
        all.push_back({&emitter_, regs[word], type});
    return all;
}

std::uint32_t Decoder::literal(Id constant) const {
    if (const std::optional<std::uint32_t> value = module_.constant(constant))
        return *value;
    throw NotSupported("a variable where a constant is usual");
}

Regs Decoder::wordsOf(const Numbers& numbers) {
    Regs regs;
    for (const Number& number : numbers)
        for (int word = 0; word <= number.wide(); ++word)
            regs.push_back(number.reg + word);
    return regs;
}

void Decoder::map(const Statement& statement, std::size_t first, std::size_t count,
                  const std::function<Number(const Numbers&)>& function) {
    std::vector<Numbers> operands;
    std::size_t length = 0;
    for (std::size_t i = 0; i < count; ++i)
        length = std::max(length, operands.emplace_back(numbers(statement[first + i])).size());
    Numbers results;
    for (std::size_t component = 0; component < length; ++component) {
        Numbers arguments;
        for (const Numbers& operand : operands)
            arguments.push_back(operand.at(operand.size() == 1 ? 0 : component));
        results.push_back(function(arguments));
    }
    define(statement, results);
}

bool Decoder::decodeComposite(const Statement& statement) {
    const auto wordAt = [&](Id type, std::span<const std::uint32_t> path) {
        std::uint32_t word = 0;
        for (const std::uint32_t index : path) {
            word += module_.wordOf(type, index);
            type = module_.partOf(type, index);
        }
        return word;
    };
    Regs result;
    switch (statement.op) {
    case spv::OpUndef: result = constantWords(statement); break;
    case spv::OpCopyObject:
    case spv::OpCopyLogical: result = words(statement[0]); break;
    case spv::OpCompositeConstruct:
        for (const Id part : statement.operands)
            result.insert(result.end(), words(part).begin(), words(part).end());
        break;
    case spv::OpCompositeExtract: {
        const auto first =
            words(statement[0]).begin() + wordAt(module_.typeOf(statement[0]), statement.operands.subspan(1));
        result.assign(first, first + module_.wordsOf(statement.type));
        break;
    }
    case spv::OpCompositeInsert:
        result = words(statement[1]);
        std::ranges::copy(words(statement[0]),
                          result.begin() + wordAt(statement.type, statement.operands.subspan(2)));
        break;
    case spv::OpVectorShuffle: {
        Numbers both = numbers(statement[0]), chosen;
        std::ranges::copy(numbers(statement[1]), std::back_inserter(both));
        for (const std::uint32_t index : statement.operands.subspan(2))
            chosen.push_back(both[index < both.size() ? index : 0]);
        result = wordsOf(chosen);
        break;
    }
    case spv::OpBitcast:
        result = module_.isNarrow(statement.type) || module_.isNarrow(module_.typeOf(statement[0]))
                     ? regroupNarrow(statement)
                     : words(statement[0]);
        // The words of a wide number have to be neighbours.
        if (sizeOf(module_.scalarOf(statement.type)) == 8) {
            const Reg first = emitter_.allocate(result.size());
            emitter_.copy(first, result);
            result = rangeOf(first, result.size());
        }
        break;
    case spv::OpVectorExtractDynamic:
    case spv::OpVectorInsertDynamic: {
        // Going through a variable gives the index its check.
        const Regs& vector = words(statement[0]);
        const Reg base = emitter_.allocate(vector.size());
        emitter_.copy(base, vector);
        Pointer element = localPointer(statement.result, module_.typeOf(statement[0]), base);
        const Statement& origin = module_.definition(statement[0]);
        const bool loaded = origin.op == spv::OpLoad && pointer(origin[0]).address.indices.empty();
        element.name = element.address.suffix = loaded ? pointer(origin[0]).address.suffix : "vector";
        step(element, statement.operands.back());
        if (statement.op == spv::OpVectorInsertDynamic)
            store(element, words(statement[1]));
        result = statement.op == spv::OpVectorInsertDynamic ? rangeOf(base, vector.size()) : load(element);
        break;
    }
    default: return false;
    }
    define(statement, std::move(result));
    return true;
}

} // namespace gpulab::sim
