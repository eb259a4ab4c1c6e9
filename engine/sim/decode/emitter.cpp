#include "sim/decode/emitter.h"

#include "sim/decode/module.h"

#include <bit>
#include <numeric>

namespace gpulab::sim {
namespace {

constexpr std::size_t mostRegisterBytes = std::size_t{1} << 30;
constexpr std::size_t mostRegisters = 1 << 22;
constexpr std::size_t mostInstructions = 2'000'000;

bool isFloat(Scalar type) {
    return type == Scalar::F32 || type == Scalar::F64;
}

Needs needsOf(Math math, Scalar type) {
    if (math == Math::Select)
        return Needs::Chosen;
    if (math == Math::And)
        return Needs::UntilZero;
    return math == Math::Or && type == Scalar::Bool ? Needs::UntilTrue : Needs::All;
}

Number compute(Math math, std::uint8_t operands, Number a, Number b, Number c) {
    const bool tests = math == Math::Equal || math == Math::NotEqual || math == Math::Less ||
                       math == Math::LessOrEqual || math == Math::IsInfinite;
    const bool movesBits = math == Math::Select || math == Math::ToHalf || math == Math::FromHalf;
    const bool divides = (math == Math::Divide || math == Math::Modulo) && !isFloat(a.type);
    const Operation operation = findOperation(math, a.type);
    if (!operation)
        throw NotSupported(fmt::format("{} on a {}", a.emitter->operationName, toString(a.type)));
    return a.emitter->emitFor(
        tests ? Scalar::Bool : a.type,
        {.op = divides ? Op::Divide : Op::Compute,
         .wideOperands = a.wide(),
         .floatOperands = isFloat(a.type) && !tests && !movesBits ? operands : std::uint8_t{},
         .needs = needsOf(math, a.type),
         .math = math,
         .type = a.type,
         .a = a.reg,
         .b = b.reg,
         .c = c.reg,
         .operation = operation});
}

} // namespace

Number Number::withSign(bool sign) const {
    if (wide())
        return as(sign ? Scalar::I64 : Scalar::U64);
    return as(sign ? Scalar::I32 : Scalar::U32);
}

Number Number::like(double value) const {
    if (type == Scalar::F32)
        return emitter->constant(type, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
    return emitter->constant(type, type == Scalar::F64
                                       ? std::bit_cast<std::uint64_t>(value)
                                       : static_cast<std::uint64_t>(static_cast<std::int64_t>(value)));
}

Number Number::to(Scalar other) const {
    if (type == other || (!isFloat(type) && !isFloat(other) && sizeOf(other) <= sizeOf(type)))
        return as(other);
    return emitter->emitFor(other, {.wideOperands = wide(),
                                    .math = Math::Convert,
                                    .type = type,
                                    .a = reg,
                                    .operation = findConversion(type, other)});
}

Number apply(Math math, Number a) {
    return compute(math, 1, a, a, a);
}

Number apply(Math math, Number a, Number b) {
    return compute(math, 2, a, b, b);
}

Number apply(Math math, Number a, Number b, Number c) {
    return compute(math, 3, a, b, c);
}

Number select(Number condition, Number yes, Number no) {
    return apply(Math::Select, yes, no, condition);
}

Number clamp(Number value, Number low, Number high) {
    return apply(Math::Min, apply(Math::Max, value, low), high);
}

Number dot(const Numbers& a, const Numbers& b) {
    Number sum = a.at(0) * b.at(0);
    for (std::size_t i = 1; i < a.size(); ++i)
        sum = sum + a[i] * b.at(i);
    return sum;
}

Regs rangeOf(Reg first, std::size_t count) {
    Regs regs(count);
    std::iota(regs.begin(), regs.end(), first);
    return regs;
}

void Emitter::checkRoom(std::size_t more) const {
    const std::size_t count = top_ - program_.lowestReg + more;
    if (count > mostRegisters || count * threads_ * 4 > mostRegisterBytes)
        throw NotSupported("a kernel with so much code or so many local variables");
}

Reg Emitter::allocate(std::size_t count) {
    checkRoom(count);
    const Reg first = top_;
    top_ += static_cast<Reg>(count);
    program_.endReg = std::max(program_.endReg, top_);
    return first;
}

Reg Emitter::allocateGlobal(std::size_t count) {
    checkRoom(count);
    return program_.lowestReg -= static_cast<Reg>(count);
}

Number Emitter::constant(Scalar type, std::uint64_t bits) {
    const bool wide = sizeOf(type) == 8;
    const auto [entry, added] =
        constants_.try_emplace({wide, wide ? bits : static_cast<std::uint32_t>(bits)});
    if (added) {
        entry->second = allocateGlobal(wide ? 2 : 1);
        for (int word = 0; word <= wide; ++word)
            preset(entry->second + word, static_cast<std::uint32_t>(bits >> 32 * word));
    }
    return {this, entry->second, type};
}

std::uint32_t Emitter::valueOf(Reg constant) const {
    return isConstant(constant) ? program_.constants.at(constant) : 0;
}

Pc Emitter::emit(Instruction instruction) {
    if (program_.code.size() >= mostInstructions)
        throw NotSupported(fmt::format("a kernel of over {} instructions once its calls are inlined",
                                       formatCount(mostInstructions)));
    instruction.site = site;
    instruction.name = operationName;
    instruction.silent |= silent;
    program_.code.push_back(instruction);
    return here() - 1;
}

void Emitter::copy(Reg to, const Regs& from, std::int32_t read) {
    for (const Reg word : from)
        emit({.copies = true, .to = to++, .a = word, .read = read, .operation = copyOperation()});
}

void Emitter::onlyIf(Number condition, const std::function<void()>& body) {
    const Pc branch = emit({.op = Op::Branch, .a = condition.reg, .detail = here() + 1});
    body();
    emit({.op = Op::Jump, .detail = here() + 1});
    program_.code[branch].otherwise = here();
}

Number Emitter::builtIn(BuiltIn which, int word) {
    for (const auto& [known, reg] : program_.builtIns)
        if (known == which)
            return {this, reg + word};
    return {this, program_.builtIns.emplace_back(which, allocateGlobal(4)).second + word};
}

Number Emitter::fold(Op op, Math math, Number value, std::uint32_t cluster) {
    return emitFor(value.type, {.op = op,
                                .wideOperands = value.wide(),
                                .math = math,
                                .type = value.type,
                                .a = value.reg,
                                .b = constant(value.type, identityOf(math, value.type)).reg,
                                .detail = cluster,
                                .combine = findCombine(math, value.type)});
}

Number Emitter::emitFor(Scalar type, Instruction instruction) {
    instruction.wide = sizeOf(type) == 8;
    instruction.to = allocate(instruction.wide ? 2 : 1);
    emit(instruction);
    return {this, instruction.to, type};
}

} // namespace gpulab::sim
