#include "sim/lower/operations.h"

#include "sim/lower/accesses.h"
#include "sim/lower/builtins.h"

namespace gpulab::sim {
namespace {

struct Arithmetic {
    std::string_view opcode;
    Math math;
    bool isSigned = false;
    const char* name = "an operation";
};

constexpr Arithmetic arithmetics[] = {{"add", Math::Add},
                                      {"sub", Math::Subtract},
                                      {"mul", Math::Multiply},
                                      {"udiv", Math::Divide},
                                      {"sdiv", Math::Divide, true},
                                      {"urem", Math::Modulo},
                                      {"srem", Math::Modulo, true},
                                      {"shl", Math::ShiftLeft},
                                      {"lshr", Math::ShiftRight},
                                      {"ashr", Math::ShiftRight, true},
                                      {"and", Math::And},
                                      {"or", Math::Or},
                                      {"xor", Math::Xor},
                                      {"fadd", Math::Add, false, "+"},
                                      {"fsub", Math::Subtract, false, "-"},
                                      {"fmul", Math::Multiply, false, "*"},
                                      {"fdiv", Math::Divide, false, "/"},
                                      {"frem", Math::Library}};

Number negation(Number truth) {
    return truth ^ truth.like(1);
}

/// `predicate` is as in `slt` or `oeq`.
Number compared(std::string_view predicate, Number a, Number b) {
    const std::string_view relation = predicate.substr(predicate.size() - 2);
    const bool orUnordered = !isInteger(a.type) && predicate[0] == 'u';
    if (predicate == "ord" || predicate == "uno")
        return predicate == "ord" ? equal(a, a) & equal(b, b) : unequal(a, a) | unequal(b, b);
    if (relation == "eq")
        return orUnordered ? negation(less(a, b) | less(b, a)) : equal(a, b);
    if (relation == "ne")
        return predicate == "one" ? less(a, b) | less(b, a) : unequal(a, b);
    if (relation[0] == 'g')
        std::swap(a, b);
    if (orUnordered)
        return negation(apply(relation[1] == 't' ? Math::LessOrEqual : Math::Less, b, a));
    return apply(relation[1] == 't' ? Math::Less : Math::LessOrEqual, a, b);
}

class OperationLowerer {
public:
    OperationLowerer(WordEmitter& emitter, const ir::Value& operation,
                     const std::vector<TypedWords>& operands)
        : emitter_(emitter), operation_(operation), operands_(operands) {}

    std::optional<Words> lower() {
        const std::string& opcode = operation_.name;
        if (const auto* found = std::ranges::find(arithmetics, opcode, &Arithmetic::opcode);
            found != std::end(arithmetics))
            return arithmetic(*found);
        if (opcode == "icmp" || opcode == "fcmp")
            return comparison();
        if (opcode == "getelementptr")
            return address();
        if (opcode == "select")
            return selection();
        if (opcode == "fneg")
            return each(*operands_[0].type, false, [](Number x, Number) { return -x; });
        if (isOneOf(opcode, {"freeze", "addrspacecast"}))
            return operands_[0].words;
        if (isOneOf(opcode, {"trunc", "zext", "sext", "ptrtoint", "inttoptr"}))
            return resized(operands_[0], operation_.type->scalar().bits, opcode == "sext");
        if (isOneOf(opcode, {"fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp"}))
            return conversion();
        if (opcode == "bitcast")
            return emitter_.regrouped(operands_[0].words, piecesOf(*operands_[0].type),
                                      piecesOf(*operation_.type));
        if (isOneOf(opcode, {"extractvalue", "insertvalue", "extractelement", "insertelement"}))
            return part();
        if (opcode == "shufflevector")
            return shuffled();
        return std::nullopt;
    }

private:
    template <class Function>
    Words each(const ir::Type& result, bool isSigned, Function function) {
        const Numbers a = emitter_.numbers(operands_[0].words, *operands_[0].type, isSigned);
        const Numbers b =
            operands_.size() > 1 ? emitter_.numbers(operands_[1].words, *operands_[1].type, isSigned) : a;
        Numbers results;
        for (std::size_t i = 0; i < a.size(); ++i)
            results.push_back(function(a[i], b.at(i)));
        return emitter_.words(results, result);
    }

    Words arithmetic(const Arithmetic& kind) {
        emitter_.operationName = kind.name;
        Words result = each(*operands_[0].type, kind.isSigned, [&](Number a, Number b) {
            return kind.math == Math::Library  ? callLibrary("fmod", a, b)
                   : kind.math == Math::Modulo ? remainderOf(a, b)
                                               : apply(kind.math, a, b);
        });
        // An address that is rounded or moved as an integer stays in its region.
        for (const TypedWords& operand : operands_)
            if (const auto& from = operand.words[0].pointee; from && !result[0].pointee && result.size() == 2)
                result[0].pointee =
                    std::make_shared<const Pointee>(Pointee{from->regions, from->anywhere, true, 0, 1});
        return result;
    }

    Words comparison() {
        const std::string& predicate = operation_.flags.back();
        static const ir::Type truth{ir::Type::Kind::Integer, 1, 1};
        return each(truth, operation_.name == "icmp" && predicate[0] == 's',
                    [&](Number a, Number b) { return compared(predicate, a, b); });
    }

    Words resized(const TypedWords& from, std::uint32_t bits, bool isSigned) {
        const std::uint32_t fromBits = from.type->scalar().bits;
        Words words = emitter_.settled(from.words);
        if (bits == fromBits)
            return words;
        Words result;
        for (std::size_t i = 0; i < words.size(); i += fromBits == 64 ? 2 : 1) {
            Number low = emitter_.number(words[i]).withSign(isSigned);
            if (isSigned && fromBits < 32)
                low = (low << low.like(32 - fromBits)) >> low.like(32 - fromBits);
            if (bits < 32 && (isSigned || bits < fromBits))
                low = low & low.like((1U << bits) - 1);
            result.push_back({low.reg});
            if (const auto value = emitter_.known({low.reg}); bits == 64)
                result.push_back({(!isSigned || value ? emitter_.integer(isSigned && *value >> 31 ? ~0U : 0)
                                                      : low >> low.like(31))
                                      .reg});
        }
        return result;
    }

    Words conversion() {
        const ir::Type& to = operation_.type->scalar();
        const bool isSigned = operation_.name == "fptosi" || operation_.name == "sitofp";
        const Scalar type = to.kind == ir::Type::Kind::Float ? (to.bits == 64 ? Scalar::F64 : Scalar::F32)
                            : to.bits == 64                  ? (isSigned ? Scalar::I64 : Scalar::U64)
                                                             : (isSigned ? Scalar::I32 : Scalar::U32);
        piecesOf(to);
        return each(to, isSigned, [&](Number x, Number) { return x.to(type); });
    }

    Words address() {
        Words pointer = operands_[0].words;
        const ir::Type* type = nullptr;
        for (const TypedWords& operand : std::span(operands_).subspan(1)) {
            const Words index = resized(operand, 64, true);
            const auto low = emitter_.known(index[0]), high = emitter_.known(index[1]);
            if (type && !type->isSequence()) {
                pointer = advanced(pointer, static_cast<std::int64_t>(type->offsetOf(low.value_or(0))));
                type = &type->part(low.value_or(0));
                continue;
            }
            type = type ? &type->part(0) : operation_.type;
            if (low && high)
                pointer = advanced(
                    pointer, static_cast<std::int64_t>((*low | std::uint64_t{*high} << 32) * type->size));
            else if (type->size > 0)
                pointer = advanced(pointer, 0, Pointee::Term{index[0].reg, index[1].reg, type->size});
        }
        return pointer;
    }

    Words chosen(const Words& conditions, const Words& yesWords, const Words& noWords) {
        const Words yes = emitter_.settled(yesWords), no = emitter_.settled(noWords);
        Words result;
        for (std::size_t i = 0; i < yes.size(); ++i) {
            const Number condition = emitter_.number(conditions[i * conditions.size() / yes.size()]);
            Word& word = result.emplace_back(
                Word{select(condition, emitter_.number(yes[i]), emitter_.number(no[i])).reg});
            if (!yes[i].pointee && !no[i].pointee)
                continue;
            Pointee either;
            for (const Word& side : {yes[i], no[i]})
                either.join(
                    side.pointee
                        ? *side.pointee
                        : Pointee{.anywhere = emitter_.known(side) != 0U, .mayBeNull = true, .stride = 1});
            word.pointee = std::make_shared<const Pointee>(either);
        }
        return result;
    }

    Words selection() { return chosen(operands_[0].words, operands_[1].words, operands_[2].words); }

    Words part() {
        const bool inserts = operation_.name[0] == 'i';
        const ir::Type* type = operands_[0].type;
        Words whole = operands_[0].words;
        std::size_t first = 0;
        for (const TypedWords& operand : std::span(operands_).subspan(inserts ? 2 : 1)) {
            const std::optional<std::uint32_t> index = emitter_.known(operand.words[0]);
            if (!index || *index >= type->parts())
                return partAt(emitter_.number(operand.words[0]), inserts);
            for (std::uint32_t i = 0; i < *index; ++i)
                first += piecesOf(type->part(i)).size();
            type = &type->part(*index);
        }
        if (!inserts)
            return {whole.data() + first, whole.data() + first + piecesOf(*type).size()};
        std::ranges::copy(emitter_.settled(operands_[1].words), whole.data() + first);
        return whole;
    }

    /// Of a vector, by an index that only the run knows.
    Words partAt(Number index, bool inserts) {
        const Words& whole = operands_[0].words;
        const std::size_t length = operands_[0].type->length, size = whole.size() / length;
        Words result;
        for (std::uint32_t i = 0; i < length; ++i) {
            const Words element(&whole[i * size], &whole[i * size] + size),
                matches{{equal(index, emitter_.integer(i)).reg}};
            if (inserts)
                std::ranges::copy(chosen(matches, operands_[1].words, element), std::back_inserter(result));
            else
                result = i == 0 ? element : chosen(matches, element, result);
        }
        return result;
    }

    Words shuffled() {
        Words both = operands_[0].words, result;
        both.insert(both.end(), operands_[1].words.begin(), operands_[1].words.end());
        const std::size_t size = both.size() / 2 / operands_[0].type->length;
        const ir::Value& mask = operation_.operands[2];
        for (std::size_t i = 0; i < mask.type->length; ++i) {
            // An index that is left open must not pass on an unset value.
            const bool isOpen = i < mask.operands.size() && mask.operands[i].kind == ir::Value::Kind::Zero;
            const std::size_t from = i < mask.operands.size() ? mask.operands[i].bits : 0;
            for (std::size_t word = 0; word < size; ++word)
                result.push_back(isOpen ? Word{emitter_.integer(0).reg} : both.at(from * size + word));
        }
        return result;
    }

    WordEmitter& emitter_;
    const ir::Value& operation_;
    const std::vector<TypedWords>& operands_;
};

} // namespace

std::optional<Words> lowerOperation(WordEmitter& emitter, const ir::Value& operation,
                                    const std::vector<TypedWords>& operands) {
    return OperationLowerer(emitter, operation, operands).lower();
}

Number remainderOf(Number a, Number b) {
    return isSigned(a.type) ? a - a / b * b : apply(Math::Modulo, a, b);
}

} // namespace gpulab::sim
