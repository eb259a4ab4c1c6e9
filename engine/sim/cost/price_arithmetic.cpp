#include "sim/cost/prices.h"

#include <bit>
#include <cmath>

namespace gpulab::sim {
namespace {

/// `plain` instructions can go to any pipe; each of the others needs its own.
struct Mix {
    double plain = 0, integer = 0, multiply = 0, special = 0, fp64 = 0, shuffle = 0;
};

void charge(MachineInstruction& to, const Mix& mix) {
    const double arithmetic = mix.plain + mix.integer + mix.multiply;
    to.work[Unit::Issue] = arithmetic + mix.special + mix.fp64 + mix.shuffle;
    to.work[Unit::Integer] = mix.integer;
    to.work[Unit::Multiply] = mix.multiply;
    to.work[Unit::Special] = mix.special;
    to.work[Unit::Fp64] = mix.fp64;
    to.work[Unit::Shuffle] = mix.shuffle;
    // Of a long sequence, about half runs beside the rest.
    to.delay = {static_cast<float>(arithmetic > 3 ? 1.5 + arithmetic / 2 : arithmetic),
                static_cast<float>(mix.special), static_cast<float>(mix.fp64),
                static_cast<float>(mix.shuffle)};
}

bool isComparison(Math math) {
    return math >= Math::Equal && math <= Math::LessOrEqual;
}

bool isLogic(Math math) {
    return math >= Math::And && math <= Math::Xor;
}

class ArithmeticPricer {
public:
    ArithmeticPricer(const Kernel& kernel, const DataFlow& flow, Priced priced)
        : program_(*kernel.program), flow_(flow), priced_(priced), hasFused_(priced.size()),
          roundsExactly_(kernel.language == Language::Cuda) {}

    void price(int number) {
        number_ = number;
        node_ = &flow_.nodes[number];
        const Instruction& each = *node_->code;
        MachineInstruction& to = priced_[number];
        if (each.op == Op::Barrier)
            return priceBarrier(program_.barriers[each.detail], to);
        if (each.op == Op::ImageSize)
            return charge(to, {.plain = 4, .integer = 2});
        const bool isFloat = each.type == Scalar::F32 || each.type == Scalar::F64;
        if (each.op >= Op::Reduce) {
            (isFloat ? to.flops : to.integerOperations) = each.combine ? 1 : 0;
            return charge(to, ofSubgroups(each));
        }
        if (each.op > Op::Divide || each.copies || node_->repeats)
            return;
        const bool moves = each.math == Math::Select || each.math == Math::Convert ||
                           isComparison(each.math) || each.math == Math::Negate || each.math == Math::Abs ||
                           each.type == Scalar::Bool;
        (isFloat ? to.flops : to.integerOperations) = moves ? 0 : each.math == Math::Fma ? 2 : 1;
        charge(to, each.math == Math::Convert ? ofConversion(each)
                   : each.type == Scalar::F32 ? ofFloats(each.math)
                   : isFloat                  ? ofDoubles(each.math)
                   : each.wideOperands        ? ofLongs(each.math)
                                              : ofIntegers(each));
    }

private:
    std::optional<std::uint32_t> constant(int operand) const {
        return flow_.constantOf(node_->operands[operand]);
    }

    /// Takes in an operand's instruction that nothing else needs, as one does in a fused multiply-add.
    template <class Fits>
    bool fuse(Fits fits) {
        for (const DataFlow::Operand& operand : std::span(node_->operands).first(2)) {
            if (operand.source == DataFlow::none)
                continue;
            const DataFlow::Node& source = flow_.nodes[operand.source];
            if (source.code->op != Op::Compute || source.code->copies || source.uses != 1 || source.repeats ||
                source.level != node_->level || hasFused_[operand.source] || !fits(*source.code))
                continue;
            charge(priced_[operand.source], {});
            return hasFused_[number_] = true;
        }
        return false;
    }

    bool fuse(Math math) {
        return fuse([&](const Instruction& source) {
            return source.math == math && isInteger(source.type) == isInteger(node_->code->type);
        });
    }

    /// Whether an instruction that must have run has asked about the same values.
    bool isAtHand(std::initializer_list<DataFlow::Operand> operands) {
        std::vector<int> values;
        for (const DataFlow::Operand& operand : operands)
            values.push_back(operand.value);
        const auto [known, isNew] = asked_.try_emplace(values, number_);
        return !isNew && flow_.dominates(known->second, number_);
    }

    /// 1 unless the divisor's reciprocal is there already.
    double reciprocals() {
        const DataFlow::Operand& divisor = node_->operands[1];
        return isAtHand({divisor}) || constant(1) || divisor.level < node_->level ? 0 : 1;
    }

    Mix ofConversion(const Instruction& each) {
        if (isInteger(each.type) || each.type == Scalar::Bool)
            return {.integer = 1};
        fuse([](const Instruction& source) {
            return source.math >= Math::Floor && source.math <= Math::Round;
        });
        return {.special = 1};
    }

    Mix ofFloats(Math math) {
        if (roundsExactly_ && (math == Math::Divide || math == Math::Sqrt) &&
            !std::string_view(node_->code->name).starts_with("native_"))
            return {.plain = 7, .integer = 1, .special = 1};
        switch (math) {
        case Math::Negate:
        case Math::Abs: return {};
        case Math::Add:
        case Math::Subtract: fuse(Math::Multiply); return {1};
        case Math::Multiply:
        case Math::Fma: return {1};
        case Math::Divide:
            if (constant(0) == std::bit_cast<std::uint32_t>(1.0F))
                return {.special = fuse(Math::Sqrt) ? 1 : reciprocals()};
            return {.plain = 1, .special = reciprocals()};
        case Math::Modulo: return {.plain = 2, .special = 1 + reciprocals()};
        case Math::Floor:
        case Math::Ceil:
        case Math::Truncate:
        case Math::Round:
        case Math::Sqrt:
        case Math::Exp2:
        case Math::Log2: return {.special = 1};
        case Math::Sin:
        case Math::Cos:
        case Math::Exp:
        case Math::Log: return {.plain = 1, .special = 1};
        case Math::Pow:
            if (const float power = std::bit_cast<float>(constant(1).value_or(0));
                power >= 1 && power <= 4 && power == std::floor(power))
                return {std::min(power - 1.0, 2.0)};
            return {.plain = 1, .special = 2};
        case Math::Library: return {.plain = 16, .integer = 6, .special = 1};
        case Math::Tan: return {.plain = 2, .special = 3};
        case Math::Atan2: return {.plain = 16, .integer = 18, .special = 2};
        case Math::Atan:
        case Math::Asin:
        case Math::Acos: return {.plain = 10, .integer = 4, .special = 2};
        case Math::Sign: return {.plain = 1, .integer = 2};
        // Any instruction can clamp its result to the range from 0 to 1.
        case Math::Min:
            return constant(1) == std::bit_cast<std::uint32_t>(1.0F) && fuse(Math::Max) ? Mix{}
                                                                                        : Mix{.integer = 1};
        default:
            return math >= Math::Sinh && math <= Math::Atanh ? Mix{.plain = 5, .special = 2}
                                                             : Mix{.integer = 1};
        }
    }

    Mix ofDoubles(Math math) {
        if (math == Math::Add || math == Math::Subtract)
            fuse(Math::Multiply);
        if (math == Math::Negate || math == Math::Abs)
            return {};
        if (math == Math::Select)
            return {.integer = 2};
        if (math == Math::Divide || math == Math::Modulo || math == Math::Sqrt)
            return {.plain = 60, .integer = 20, .special = 1, .fp64 = 10};
        return math == Math::Library ? Mix{.plain = 10, .integer = 10, .fp64 = 24} : Mix{.fp64 = 1};
    }

    Mix ofLongs(Math math) const {
        // The driver divides bit by bit.
        if ((math == Math::Divide || math == Math::Modulo) && !std::has_single_bit(constant(1).value_or(0)))
            return {.plain = 150, .integer = 650};
        return math == Math::Multiply ? Mix{.multiply = 4} : Mix{.plain = 1, .integer = 1};
    }

    Mix ofDivision(const Instruction& each) {
        const double sign = isSigned(each.type) ? 1 : 0;
        // A quotient and its remainder come from one division.
        if (isAtHand({node_->operands[0], node_->operands[1]}))
            return {.integer = 1, .multiply = constant(1) ? 0.0 : 1.0};
        const bool isPowerOfTwo = std::has_single_bit(constant(1).value_or(0));
        if (!constant(1) || (sign > 0 && each.math == Math::Divide && !isPowerOfTwo))
            return {
                .plain = 6 + 4 * sign, .integer = 6 + 2 * sign, .multiply = 2, .special = 2 + reciprocals()};
        if (isPowerOfTwo)
            return {.integer = 1 + 2 * sign};
        return {.plain = sign, .integer = 2, .multiply = each.math == Math::Modulo ? 3.0 : 2.0};
    }

    Mix ofIntegers(const Instruction& each) {
        const auto isPowerOfTwo = [&](int operand) {
            return std::has_single_bit(constant(operand).value_or(0));
        };
        switch (each.math) {
        case Math::Add:
        case Math::Subtract:
            if (fuse(Math::Multiply))
                return {.multiply = 1};
            return fuse(Math::ShiftLeft) || fuse(Math::Add) ? Mix{.plain = 0.5, .integer = 0.5} : Mix{1};
        case Math::Multiply: return isPowerOfTwo(0) || isPowerOfTwo(1) ? Mix{1} : Mix{.multiply = 1};
        case Math::ShiftLeft: return constant(1) ? Mix{1} : Mix{.integer = 1};
        case Math::Negate: return {};
        case Math::Divide:
        case Math::Modulo: return ofDivision(each);
        case Math::BitCount:
        case Math::HighestBit:
        case Math::ReverseBits: return {.special = 1};
        case Math::LowestBit: return {.special = 2};
        default: break;
        }
        if (isComparison(each.math) && constant(1) == 0U)
            fuse(Math::And);
        if (!isLogic(each.math))
            return {.integer = 1};
        // A comparison takes in another's result for free.
        if (each.type == Scalar::Bool)
            return {};
        fuse([](const Instruction& source) { return isLogic(source.math); });
        return {.integer = 1};
    }

    Mix ofSubgroups(const Instruction& each) const {
        if (each.op == Op::Shuffle || each.op == Op::Derivative)
            return {.shuffle = 1};
        const int source = node_->operands[0].source;
        const bool isBallot = each.math == Math::Or && source != DataFlow::none &&
                              flow_.nodes[source].code->math == Math::Select;
        const bool findsLeader = contains(program_.builtIns, std::pair(BuiltIn::SubgroupLane, each.a));
        if (each.op == Op::Reduce && (each.type == Scalar::Bool || isBallot || findsLeader))
            return {.integer = 1};
        const double steps =
            std::bit_width((each.op == Op::Reduce && each.detail > 0 ? each.detail : warpLanes) - 1);
        return {.plain = steps * (each.op == Op::Reduce ? 1 : 2) + 4, .shuffle = steps * (each.wide ? 2 : 1)};
    }

    static void priceBarrier(const Barrier& barrier, MachineInstruction& to) {
        if (barrier.scope == Scope::Subgroup)
            return;
        charge(to, {barrier.waits ? 1.0 : 2.0});
        to.work[Unit::Barrier] = barrier.waits;
        to.delay.fence =
            !barrier.waits && barrier.scope == Scope::Device && (barrier.buffers || barrier.images) ? 1 : 0;
    }

    const Program& program_;
    const DataFlow& flow_;
    Priced priced_;
    std::vector<bool> hasFused_;
    bool roundsExactly_; ///< Its quotients and roots.
    std::map<std::vector<int>, int> asked_;
    int number_ = 0;
    const DataFlow::Node* node_ = nullptr;
};

} // namespace

void priceArithmetic(const Kernel& kernel, const DataFlow& flow, Priced priced) {
    ArithmeticPricer pricer(kernel, flow, priced);
    for (int number = 0; number < std::ssize(priced); ++number)
        pricer.price(number);
}

} // namespace gpulab::sim
