#include "sim/decode/module.h"

#include "base/limits.h"
#include "base/text.h"
#include "sim/kernel.h"

#include <spirv-tools/libspirv.h>

namespace gpulab::sim {
namespace {

constexpr std::size_t headerWords = 5;
constexpr std::uint64_t mostWords = 1 << 29;

std::string textOf(std::span<const std::uint32_t> words) {
    const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return std::string(bytes.substr(0, bytes.find('\0')));
}

Statement statementOf(std::span<const std::uint32_t> words) {
    Statement statement{.op = static_cast<spv::Op>(words[0] & spv::OpCodeMask), .operands = words.subspan(1)};
    bool hasResult = false, hasType = false;
    spv::HasResultAndType(statement.op, &hasResult, &hasType);
    statement.type = hasType ? statement[0] : 0;
    statement.result = hasResult ? statement[hasType] : 0;
    statement.operands = statement.operands.subspan(hasType + hasResult);
    return statement;
}

bool onlyReturnIsLeft(std::span<const std::uint32_t> words) {
    return words.size() >= 2 && (words[0] & spv::OpCodeMask) == spv::OpReturn &&
           (words[1] & spv::OpCodeMask) == spv::OpFunctionEnd;
}

} // namespace

std::string nameOf(spv::Op op) {
    return fmt::format("Op{}", spvOpcodeString(op));
}

Module::Module(const std::vector<std::uint32_t>& spirv) : statements_(1) {
    if (spirv.size() < headerWords || spirv[0] != spv::MagicNumber || spirv[3] > spirv.size() * 4)
        throw NotSupported("a kernel that has no SPIR-V");
    definitions_.resize(spirv[3]);
    componentsUsed_.resize(spirv[3]);
    bool inCode = false;
    int line = 0;
    bool lineIsOwn = false;
    for (auto rest = std::span(spirv).subspan(headerWords); !rest.empty();) {
        const std::size_t count = rest[0] >> spv::WordCountShift;
        if (count == 0 || count > rest.size())
            throw NotSupported("malformed SPIR-V");
        Statement statement = statementOf(rest.first(count));
        rest = rest.subspan(count);
        // Only newer glslang gives a function's closing brace a line, which would be one more step.
        if (statement.op == spv::OpLine && onlyReturnIsLeft(rest))
            continue;
        if (statement.op == spv::OpLine) {
            line = static_cast<int>(statement[1]);
            lineIsOwn = true;
            continue;
        }
        lineIsOwn &= statement.op != spv::OpLabel;
        statement.line = line;
        statement.lineIsOwn = lineIsOwn;
        if (statement.result != 0)
            definitions_.at(statement.result) = static_cast<std::uint32_t>(statements_.size());
        statements_.push_back(statement);
        index(statement);
        inCode |= statement.op == spv::OpFunction;
        if (inCode)
            noteUses(statement);
    }
    if (entryPoint_ == 0)
        throw NotSupported("a shader that is neither a compute kernel nor a fragment shader");
}

void Module::index(const Statement& statement) {
    const auto operandOr0 = [&](std::size_t at) {
        return at < statement.operands.size() ? statement[at] : 0;
    };
    switch (statement.op) {
    case spv::OpEntryPoint:
        fragment_ = statement[0] == spv::ExecutionModelFragment;
        if (fragment_)
            groupSize_ = {tileSide, tileSide, 1};
        if (fragment_ || statement[0] == spv::ExecutionModelGLCompute)
            entryPoint_ = statement[1];
        break;
    case spv::OpExecutionMode:
        modes_.push_back(static_cast<spv::ExecutionMode>(statement[1]));
        if (statement[1] == spv::ExecutionModeLocalSize)
            groupSize_ = {statement[2], statement[3], statement[4]};
        break;
    case spv::OpName: names_[{statement[0], -1}] = textOf(statement.operands.subspan(1)); break;
    case spv::OpMemberName:
        names_[{statement[0], statement[1]}] = textOf(statement.operands.subspan(2));
        break;
    case spv::OpDecorate: decorations_[{statement[0], -1, statement[1]}] = operandOr0(2); break;
    case spv::OpMemberDecorate:
        decorations_[{statement[0], statement[1], statement[2]}] = operandOr0(3);
        break;
    default:
        if (statement.op >= spv::OpTypeVoid && statement.op <= spv::OpTypeStruct)
            measure(statement);
    }
}

void Module::noteUses(const Statement& statement) {
    const bool swizzles = statement.op == spv::OpVectorShuffle && statement[0] == statement[1];
    if (swizzles || statement.op == spv::OpCompositeExtract) {
        for (const std::uint32_t component : statement.operands.subspan(swizzles ? 2 : 1))
            componentsUsed_.at(statement[0]) |= 1U << component % 32;
        return;
    }
    // Mistaking a literal for an ID only makes the answer more cautious.
    for (const std::uint32_t operand : statement.operands.subspan(statement.op == spv::OpExtInst ? 2 : 0))
        if (operand < componentsUsed_.size())
            componentsUsed_[operand] = ~0U;
}

void Module::measure(const Statement& type) {
    Measure total;
    const auto add = [&](Id part, std::uint64_t count) {
        const Measure& inner = measures_[part];
        total.words = std::min(total.words + inner.words * count, mostWords);
        total.parts = std::min(total.parts + inner.parts, mostWords);
        total.depth = std::max(total.depth, inner.depth + 1);
        total.narrow |= inner.narrow;
    };
    switch (type.op) {
    case spv::OpTypeBool: total.words = 1; break;
    case spv::OpTypeInt:
    case spv::OpTypeFloat: total = {.words = type[0] > 32 ? 2U : 1U, .narrow = type[0] < 32}; break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix: add(type[0], type[1]); break;
    case spv::OpTypeArray: add(type[0], constant(type[1]).value_or(0)); break;
    case spv::OpTypeRuntimeArray: add(type[0], 0); break;
    case spv::OpTypeStruct:
        for (const Id member : type.operands)
            add(member, 1);
        break;
    default: break;
    }
    measures_[type.result] = total;
}

std::span<const Statement> Module::body(Id function) const {
    const auto first = statements_.begin() + definitions_.at(function) + 1;
    return {first, std::ranges::find(first, statements_.end(), spv::OpFunctionEnd, &Statement::op)};
}

std::string Module::name(Id id, int member) const {
    const auto found = names_.find({id, member});
    // A function's name is followed by its mangled parameters.
    return found == names_.end() ? "" : found->second.substr(0, found->second.find('('));
}

std::string Module::text(Id id) const {
    return textOf(definition(id).operands);
}

std::optional<std::uint32_t> Module::decoration(Id id, spv::Decoration which, int member) const {
    const auto found = decorations_.find({id, member, which});
    return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint32_t> Module::constant(Id id) const {
    const Statement& value = definition(id);
    return value.op == spv::OpConstant || value.op == spv::OpSpecConstant ? std::optional(value[0])
                                                                          : std::nullopt;
}

Id Module::partOf(Id type, std::uint32_t index) const {
    return definition(type)[definition(type).op == spv::OpTypeStruct ? index : 0];
}

std::uint32_t Module::lengthOf(Id type) const {
    const Statement& whole = definition(type);
    if (whole.op == spv::OpTypeVector || whole.op == spv::OpTypeMatrix)
        return whole[1];
    if (whole.op != spv::OpTypeArray)
        return whole.op == spv::OpTypeRuntimeArray ? 0 : 1;
    if (const std::optional<std::uint32_t> length = constant(whole[1]))
        return *length;
    throw NotSupported("an array whose length is a specialisation expression");
}

Scalar Module::scalarOf(Id type) const {
    const Statement& number = definition(type);
    if (number.op == spv::OpTypeVector || number.op == spv::OpTypeMatrix)
        return scalarOf(number[0]);
    if (number.op == spv::OpTypeBool)
        return Scalar::Bool;
    if (number.op != spv::OpTypeInt && number.op != spv::OpTypeFloat)
        throw NotSupported(fmt::format("this use of an {}", nameOf(number.op)));
    const bool wide = number[0] == 64;
    if (number.op == spv::OpTypeFloat)
        return wide ? Scalar::F64 : Scalar::F32;
    if (number[1] != 0)
        return wide ? Scalar::I64 : Scalar::I32;
    return wide ? Scalar::U64 : Scalar::U32;
}

Scalar Module::storedScalarOf(Id type) const {
    const Statement& number = definition(type);
    if (!isNarrow(type))
        return scalarOf(type);
    if (number.op == spv::OpTypeVector || number.op == spv::OpTypeMatrix)
        return storedScalarOf(number[0]);
    if (scalarOf(type) == Scalar::F32)
        return Scalar::F16;
    return number[0] == 8   ? (number[1] != 0 ? Scalar::I8 : Scalar::U8)
           : number[1] != 0 ? Scalar::I16
                            : Scalar::U16;
}

std::uint32_t Module::wordsOf(Id type) const {
    const auto found = measures_.find(type);
    if (found == measures_.end())
        throw NotSupported(fmt::format("a value of {}", nameOf(definition(type).op)));
    const Measure& measure = found->second;
    if (measure.words >= mostWords || measure.parts > limits::fieldsPerElement ||
        measure.depth > limits::nesting)
        throw NotSupported("a type that is so large or so deeply nested");
    return static_cast<std::uint32_t>(measure.words);
}

std::uint32_t Module::wordOf(Id type, std::uint32_t index) const {
    if (definition(type).op != spv::OpTypeStruct)
        return index * wordsOf(partOf(type));
    std::uint32_t word = 0;
    for (std::uint32_t member = 0; member < index; ++member)
        word += wordsOf(partOf(type, member));
    return word;
}

Layout Module::layoutOf(Id type, bool inBlock, std::uint32_t matrixStride, bool rowMajor) const {
    const Statement& whole = definition(type);
    const std::size_t packedSize = std::size_t{wordsOf(type)} * 4;
    if (whole.op == spv::OpTypeMatrix)
        return matrixLayout(inBlock ? storedScalarOf(type) : scalarOf(type), static_cast<int>(whole[1]),
                            static_cast<int>(lengthOf(whole[0])),
                            inBlock ? matrixStride : packedSize / whole[1], inBlock && rowMajor);
    if (whole.op == spv::OpTypeArray || whole.op == spv::OpTypeRuntimeArray) {
        Layout element = layoutOf(whole[0], inBlock, matrixStride, rowMajor);
        const std::size_t stride =
            inBlock ? decoration(type, spv::DecorationArrayStride).value_or(element.size) : element.size;
        return arrayLayout(std::move(element), lengthOf(type), stride);
    }
    if (whole.op != spv::OpTypeStruct)
        return vectorLayout(inBlock ? storedScalarOf(type) : scalarOf(type),
                            static_cast<int>(lengthOf(type)));

    Layout layout{.kind = Layout::Kind::Struct, .typeName = name(type), .size = 0};
    for (int i = 0; i < std::ssize(whole.operands); ++i) {
        Layout member =
            layoutOf(whole[i], inBlock, decoration(type, spv::DecorationMatrixStride, i).value_or(0),
                     decoration(type, spv::DecorationRowMajor, i).has_value());
        member.name = name(type, i);
        member.offset =
            inBlock ? decoration(type, spv::DecorationOffset, i).value_or(layout.size) : layout.size;
        layout.size = std::max(layout.size, member.offset + member.size);
        layout.children.push_back(std::move(member));
    }
    return layout;
}

} // namespace gpulab::sim
