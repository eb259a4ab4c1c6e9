#include "sim/optimise/liveness.h"

#include <algorithm>
#include <map>
#include <utility>

namespace gpulab::sim {
namespace {

/// NVIDIA's GLSL compiler unrolls a loop to about this much work, and no further.
constexpr std::size_t mostUnrolledWork = 2000;
constexpr int mostUnrolledRounds = 512;
/// Failed attempts at nested loops multiply.
constexpr std::size_t mostVisits = 500'000;

std::uint32_t evaluate(const Instruction& each, const std::array<std::uint32_t, 3>& operands) {
    alignas(64) std::array<std::array<std::uint32_t, blockLanes>, 4> rows{};
    for (std::size_t i = 0; i < operands.size(); ++i)
        rows[i + 1][0] = operands[i];
    each.operation(
        {rows[0].data(), rows[1].data(), rows[2].data(), rows[3].data(), blockLanes, LaneMask::upTo(1)});
    return rows[0][0];
}

/// Walks the code with the values that are known so far, and writes what is left to do at run time.
class Unroller {
public:
    explicit Unroller(Code& code)
        : code_(code), program_(code.program), liveness_(code), lowestReg_(code.program.lowestReg),
          loopEnd_(code.code.size()) {
        for (Pc pc = 0; pc < code.code.size(); ++pc)
            if (const Instruction& jump = code.code[pc]; isJump(jump))
                for (const Pc target : {jump.detail, jump.op == Op::Branch ? jump.otherwise : jump.detail})
                    if (target <= pc)
                        loopEnd_[target] = pc + 1;
        for (const auto& [which, reg] : program_.builtIns)
            if (which == BuiltIn::SubgroupSize)
                (*at_.known)[reg] = blockLanes;
            else if (which >= BuiltIn::EqualMask && which <= BuiltIn::LessMask)
                at_.known->insert({{reg + 1, 0}, {reg + 2, 0}, {reg + 3, 0}});
        for (const Preset& global : program_.globals)
            (*at_.known)[global.reg] = global.value;
    }

    void run() {
        const auto end = static_cast<Pc>(code_.code.size() - 1);
        walk(0, end, false);
        arrive(end);
        fresh_.push_back(code_.code[end]);
        code_.code = std::move(fresh_);
        program_.lowestReg = lowestReg_;
    }

private:
    using Known = std::map<Reg, std::uint32_t>;
    /// A place in the old code that new jumps go to.
    struct Label {
        Known known; ///< On all of them.
        std::vector<std::pair<Pc, std::uint32_t Instruction::*>> jumps;
    };
    struct Position {
        std::optional<Known> known = Known{}; ///< None where no thread can come.
        std::map<Pc, Label> labels;
        std::size_t work = 0;
    };
    /// A branch that was decided here, by a comparison whose operands were this far apart.
    struct Decision {
        Pc furthestTarget;
        std::uint32_t gap;
    };

    static void keepShared(Known& known, const Known& other) {
        std::erase_if(known, [&](const auto& entry) {
            const auto found = other.find(entry.first);
            return found == other.end() || found->second != entry.second;
        });
    }

    std::optional<std::uint32_t> valueOf(Reg reg) const {
        for (const Known* known : {&*at_.known, &std::as_const(program_.constants)})
            if (const auto found = known->find(reg); found != known->end())
                return found->second;
        return reg == 0 ? std::optional(0U) : std::nullopt;
    }

    Reg constant(std::uint32_t value) {
        const auto [entry, isNew] = constants_.try_emplace(value);
        if (isNew)
            program_.constants[entry->second = --lowestReg_] = value;
        return entry->second;
    }

    void forget(RegRange regs) {
        at_.known->erase(at_.known->lower_bound(regs.first), at_.known->lower_bound(regs.end));
    }

    std::optional<Known> land(Pc label, Pc place) {
        auto taken = at_.labels.extract(label);
        if (!taken)
            return std::nullopt;
        for (const auto& [jump, field] : taken.mapped().jumps)
            fresh_[jump].*field = place;
        return std::move(taken.mapped().known);
    }

    void arrive(Pc pc) {
        std::optional<Known> jumped = land(pc, static_cast<Pc>(fresh_.size()));
        if (jumped && at_.known)
            keepShared(*at_.known, *jumped);
        else if (jumped)
            at_.known = std::move(jumped);
    }

    /// The latest instruction goes there.
    void aim(Pc target, std::uint32_t Instruction::*field) {
        const Liveness::Set& live = liveness_.before({target, target});
        Known known;
        std::ranges::copy_if(*at_.known, std::inserter(known, known.end()),
                             [&](const auto& each) { return liveness_.has(live, each.first); });
        const auto [label, isNew] = at_.labels.try_emplace(target, known);
        if (!isNew)
            keepShared(label->second.known, known);
        label->second.jumps.emplace_back(fresh_.size() - 1, field);
    }

    void walk(Pc first, Pc end, bool isLoopBody) {
        for (Pc pc = first; pc < end;) {
            arrive(pc);
            const Pc loopEnd = isLoopBody && pc == first ? 0 : loopEnd_[pc];
            if (at_.known && loopEnd == 0) {
                visit(code_.code[pc]);
            } else if (at_.known) {
                const std::vector<Decision> outer = std::exchange(decisions_, {});
                if (!unroll(pc, loopEnd))
                    keep(pc, loopEnd);
                decisions_ = outer;
            }
            pc = std::max(pc + 1, loopEnd);
        }
    }

    /// Only a loop whose counter goes to a known end in even steps.
    bool unroll(Pc first, Pc end) {
        const Position before = at_;
        const std::size_t size = fresh_.size();
        std::vector<std::uint32_t> gaps;
        for (int round = 0;
             round < mostUnrolledRounds && visits_ < mostVisits && at_.work - before.work < mostUnrolledWork;
             ++round) {
            decisions_.clear();
            walk(first, end, true);
            // The counter's test may be only the first half of the loop's condition.
            const std::vector<Decision>& own = decisions_;
            const auto exit =
                std::ranges::find_if(own, [&](const Decision& each) { return each.furthestTarget >= end; });
            if (!at_.labels.contains(first)) {
                for (Pc pc = static_cast<Pc>(size); pc < fresh_.size(); ++pc)
                    if (isJump(fresh_[pc]) && fresh_[pc].loop == code_.code[end - 1].loop)
                        fresh_[pc].loop = noSite;
                return true;
            }
            if (own.empty())
                break;
            gaps.push_back((exit != own.end() ? *exit : own[0]).gap);
            if (round >= 1 && (gaps[round] - gaps[round - 1] != gaps[1] - gaps[0] ||
                               (exit == own.end() && gaps[0] == gaps[1])))
                break;
        }
        at_ = before;
        fresh_.resize(size);
        return false;
    }

    void keep(Pc first, Pc end) {
        for (Pc pc = first; pc < end; ++pc)
            forget(code_.changedBy(code_.code[pc]));
        const auto start = static_cast<Pc>(fresh_.size());
        walk(first, end, true);
        land(first, start);
    }

    void visitJump(Instruction each) {
        if (const auto condition = each.op == Op::Branch ? valueOf(each.a) : std::nullopt) {
            decisions_.push_back({std::max(each.detail, each.otherwise), latestGap_});
            each.op = Op::Jump;
            each.detail = *condition != 0 ? each.detail : each.otherwise;
            each.a = 0;
        }
        const Pc otherwise = std::exchange(each.otherwise, 0);
        fresh_.push_back(each);
        aim(each.detail, &Instruction::detail);
        if (each.op == Op::Branch)
            aim(otherwise, &Instruction::otherwise);
        at_.known.reset();
    }

    void copy(Reg to, Reg from, SiteId site) {
        const std::optional<std::uint32_t> value = valueOf(from);
        forget({to, to + 1});
        if (value)
            (*at_.known)[to] = *value;
        fresh_.push_back(copyOf(to, value ? constant(*value) : from, site));
    }

    /// The register that has the result already, if there is one.
    std::optional<Reg> shortcut(const Instruction& each) {
        const auto a = valueOf(each.a), b = valueOf(each.b), c = valueOf(each.c);
        const Math math = each.math;
        if (each.op == Op::Reduce)
            return math == Math::Or && a ? std::optional(each.a) : std::nullopt;
        if (each.copies || (math == Math::Select && (each.a == each.b || (a && a == b))))
            return each.a;
        if (math == Math::Select && c)
            return *c != 0 ? each.a : each.b;
        if (a && b && c) {
            if (math >= Math::Equal && math <= Math::LessOrEqual)
                latestGap_ = each.type == Scalar::F32 ? 0 : *a - *b;
            return constant(evaluate(each, {*a, *b, *c}));
        }
        const bool isFloat = each.type == Scalar::F32;
        const std::uint32_t one = isFloat ? std::bit_cast<std::uint32_t>(1.0F) : 1;
        if ((math == Math::And || (math == Math::Multiply && !isFloat)) && (a == 0U || b == 0U))
            return constant(0);
        const bool commutes =
            math == Math::Add || math == Math::Or || math == Math::Xor || math == Math::Multiply;
        const std::uint32_t neutral = math == Math::Multiply || math == Math::Divide ? one : 0;
        if (commutes && a == neutral)
            return each.b;
        if ((commutes || math == Math::Subtract || math == Math::Divide || math == Math::ShiftLeft ||
             math == Math::ShiftRight) &&
            b == neutral)
            return each.a;
        return std::nullopt;
    }

    /// Gives the instruction an address of its own, with the known indices in its offset. True if it is in
    /// registers, and so has become copies.
    bool foldAddress(Instruction& each) {
        Address address = program_.addresses[each.detail];
        std::erase_if(address.indices, [&](const Index& index) {
            const std::optional<std::uint32_t> value = valueOf(index.reg);
            if (!value || *value >= (index.length > 0 ? index.length : INT32_MAX / index.stride))
                return false;
            address.offset += *value * index.stride;
            return true;
        });
        if (code_.kernel.objects[address.object].space != Space::Local || !address.indices.empty()) {
            each.detail = static_cast<std::uint32_t>(program_.addresses.size());
            program_.addresses.push_back(std::move(address));
            return false;
        }
        for (const Run& run : address.runs)
            for (std::uint32_t word = 0; word < run.words; ++word) {
                const Reg own = address.base + static_cast<Reg>((address.offset + run.offset) / 4 + word);
                if (each.op == Op::Load)
                    copy(each.to + static_cast<Reg>(run.firstWord + word), own, each.site);
                else
                    copy(own, address.stored[run.firstWord + word], each.site);
            }
        return true;
    }

    void visit(Instruction each) {
        ++visits_;
        if (isJump(each))
            return visitJump(each);
        if ((each.op <= Op::Divide || each.op == Op::Reduce) && !each.wide && !each.wideOperands)
            if (const std::optional<Reg> result = shortcut(each))
                return copy(each.to, *result, each.site);
        if (each.op >= Op::Load && each.op <= Op::Atomic && foldAddress(each))
            return;
        // Later passes change a texel's registers in place, so no two instructions may share one.
        if (each.op >= Op::ImageLoad && each.op <= Op::Gather)
            program_.texels.push_back(Texel(program_.texels[std::exchange(
                each.detail, static_cast<std::uint32_t>(program_.texels.size()))]));
        if (!each.wideOperands)
            Program::forEachInput(program_, each, [&](Reg& reg) {
                if (const std::optional<std::uint32_t> value = reg != 0 ? valueOf(reg) : std::nullopt)
                    reg = constant(*value);
            });
        forget(code_.changedBy(each));
        ++at_.work;
        fresh_.push_back(each);
    }

    Code& code_;
    Program& program_;
    Liveness liveness_;
    Reg lowestReg_; ///< The program gets the new one only at the end, since liveness counts from it.
    std::size_t visits_ = 0;
    std::vector<Pc> loopEnd_; ///< By a loop's first instruction, the one after its last.
    std::vector<Instruction> fresh_;
    Position at_;
    std::vector<Decision> decisions_; ///< In this round of the innermost loop.
    std::uint32_t latestGap_ = 0;
    std::map<std::uint32_t, Reg> constants_;
};

} // namespace

void foldAndUnroll(Code& code) {
    Unroller(code).run();
}

} // namespace gpulab::sim
