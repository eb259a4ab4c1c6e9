#include "sim/optimise/code.h"

#include <set>
#include <unordered_map>

namespace gpulab::sim {
namespace {

/// One walk through the code, which stands in the order of the source. What an instruction made known holds
/// wherever no path can get round it, for as long as the registers stay unchanged.
class ValueReuse {
public:
    explicit ValueReuse(Code& code) : code_(code), program_(code.program), isSure_(code.code.size()) {
        fixed_.insert(0);
        for (const auto& [reg, value] : program_.constants)
            fixed_.insert(reg);
        for (const auto& [which, reg] : program_.builtIns)
            for (Reg word = 0; word < 4 && !changesWithGroup(which); ++word)
                fixed_.insert(reg + word);
        for (const Instruction& each : program_.prologue)
            for (auto [reg, end] = code_.resultOf(each); reg < end; ++reg)
                fixed_.insert(reg);
    }

    void run() {
        const std::vector<Instruction>& code = code_.code;
        std::vector<Pc> earliestFrom(code.size(), ~Pc{0}), loopEnd(code.size());
        for (Pc pc = 0; pc < code.size(); ++pc)
            if (const Instruction& jump = code[pc]; isJump(jump)) {
                for (const Pc target : {jump.detail, jump.op == Op::Branch ? jump.otherwise : jump.detail})
                    if (target > pc)
                        earliestFrom[target] = std::min(earliestFrom[target], pc);
                    else
                        loopEnd[target] = pc;
            }

        std::vector<Pc> sure;
        code_.rewrite([&](Pc pc, std::vector<Instruction>& fresh) {
            for (; !sure.empty() && sure.back() > earliestFrom[pc]; sure.pop_back())
                isSure_[sure.back()] = false;
            for (Pc inside = pc; inside < loopEnd[pc]; ++inside)
                outdate(code_.changedBy(code[inside]));
            isSure_[sure.emplace_back(pc)] = true;
            visit(pc, code[pc], fresh);
        });
    }

private:
    /// A register's version goes up with each write.
    using Value = std::pair<Reg, std::uint32_t>;
    struct Fact {
        Value value;
        Pc from = 0;
    };

    Value valueIn(Reg reg) { return {reg, versions_[reg]}; }
    bool holds(const Fact& fact) { return isSure_[fact.from] && valueIn(fact.value.first) == fact.value; }

    void outdate(RegRange regs) {
        for (Reg reg = regs.first; reg < regs.end; ++reg) {
            ++versions_[reg];
            copiedFrom_.erase(reg);
        }
    }

    Reg originOf(Reg reg) {
        const auto known = copiedFrom_.find(reg);
        return known != copiedFrom_.end() && holds(known->second) ? known->second.value.first : reg;
    }

    void copy(Pc pc, Reg to, Reg from, SiteId site, std::vector<Instruction>& fresh) {
        const Value source = valueIn(from);
        outdate({to, to + 1});
        copiedFrom_[to] = {source, pc};
        fresh.push_back(copyOf(to, from, site));
    }

    bool isSameInEveryGroup(const Instruction& each) const {
        const auto space = [&] { return code_.kernel.objects[program_.addresses[each.detail].object].space; };
        bool same = each.op <= Op::Divide || each.op == Op::ArrayLength || each.op == Op::ImageSize ||
                    (each.op == Op::Load && (space() == Space::Uniform || space() == Space::UniformBlock));
        code_.forEachRead(each, [&](Reg reg) { same &= fixed_.contains(reg); });
        return same && program_.resultWords(each) <= 16;
    }

    /// Gives the first register of its result.
    Reg hoist(Instruction each) {
        std::vector<std::uintptr_t> key{static_cast<std::uintptr_t>(each.op),
                                        reinterpret_cast<std::uintptr_t>(each.operation)};
        code_.forEachRead(each, [&](Reg reg) { key.push_back(reg); });
        if (each.op == Op::ImageSize) {
            key.push_back(program_.texels[each.detail].object);
        } else if (each.op > Op::Divide) {
            const Address& address = program_.addresses[each.detail];
            key.insert(key.end(), {address.object, address.offset, address.wordBytes,
                                   address.indices.empty() ? 0 : each.detail + 1});
            for (const Run& run : address.runs)
                key.insert(key.end(), {run.offset, run.firstWord, run.words});
        }
        const auto [known, isNew] = hoisted_.try_emplace(key);
        if (isNew) {
            each.to = known->second = program_.lowestReg -= static_cast<Reg>(program_.resultWords(each));
            for (auto [reg, end] = code_.resultOf(each); reg < end; ++reg)
                fixed_.insert(reg);
            program_.prologue.push_back(each);
        }
        return known->second;
    }

    void visit(Pc pc, Instruction each, std::vector<Instruction>& fresh) {
        // The two words of a wide number have to stay neighbours.
        Program::forEachInput(program_, each, [&](Reg& reg) {
            if (!each.wideOperands ||
                (reg != 0 && originOf(reg + 1) == originOf(reg) + 1 && originOf(reg) != 0))
                reg = originOf(reg);
        });
        if (each.copies)
            return copy(pc, each.to, each.a, each.site, fresh);
        if (isSameInEveryGroup(each)) {
            const Reg first = hoist(each);
            for (auto [reg, end] = code_.resultOf(each); reg < end; ++reg)
                copy(pc, reg, first + (reg - each.to), each.site, fresh);
            return;
        }
        Fact* result = nullptr;
        if (each.op <= Op::Divide && !each.wide && !each.wideOperands) {
            const auto [known, isNew] =
                computed_.try_emplace({reinterpret_cast<std::uintptr_t>(each.operation), valueIn(each.a),
                                       valueIn(each.b), valueIn(each.c)});
            if (!isNew && holds(known->second))
                return copy(pc, each.to, known->second.value.first, each.site, fresh);
            result = &known->second;
        }
        outdate(code_.changedBy(each));
        if (result)
            *result = {valueIn(each.to), pc};
        fresh.push_back(each);
    }

    Code& code_;
    Program& program_;
    std::vector<bool> isSure_; ///< By instruction: whether every path to the present one has run it.
    std::set<Reg> fixed_;      ///< Those that never change once the prologue has run.
    std::unordered_map<Reg, std::uint32_t> versions_;
    std::unordered_map<Reg, Fact> copiedFrom_;
    std::map<std::tuple<std::uintptr_t, Value, Value, Value>, Fact> computed_;
    std::map<std::vector<std::uintptr_t>, Reg> hoisted_;
};

} // namespace

void reuseValues(Code& code) {
    ValueReuse(code).run();
}

} // namespace gpulab::sim
