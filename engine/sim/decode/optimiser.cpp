// glslang's code goes through a variable for everything. This takes out the copies and what is never used.
#include "sim/run/program.h"

#include <unordered_map>
#include <utility>

namespace gpulab::sim {
namespace {

bool isJump(const Instruction& instruction) {
    return instruction.op == Op::Jump || instruction.op == Op::Branch;
}

/// Whether only its result matters.
bool isPure(const Instruction& instruction) {
    const Op op = instruction.op;
    return op <= Op::Declare || op == Op::Load || op == Op::ArrayLength || op == Op::ImageLoad ||
           op >= Op::ImageSize;
}

class Optimiser {
public:
    Optimiser(const Kernel& kernel, Program& program)
        : kernel_(kernel), program_(program), code_(program.code) {}

    void run() {
        splitDeclarations();
        dropNeedlessJumps();
        // Liveness takes a bit for each register in each block.
        if (findBlocks().size() * registerCount() > std::size_t{1} << 30)
            return;
        for (int round = 0; round < 2; ++round) {
            sweep();
            for (const auto& [first, end] : findBlocks())
                simplify(first, end);
        }
        sweep();
    }

private:
    using Bits = std::vector<std::uint64_t>;
    struct Block {
        Pc first;
        Pc end;
    };

    std::size_t registerCount() const { return program_.endReg - program_.lowestReg + 1; }
    std::size_t slot(Reg reg) const { return reg - program_.lowestReg; }
    bool has(const Bits& bits, Reg reg) const { return (bits[slot(reg) / 64] >> slot(reg) % 64 & 1) != 0; }
    void set(Bits& bits, Reg reg, bool on) const {
        std::uint64_t& word = bits[slot(reg) / 64];
        const std::uint64_t bit = std::uint64_t{1} << slot(reg) % 64;
        word = on ? word | bit : word & ~bit;
    }

    /// The registers of the thread's own array that it indexes, if any.
    std::pair<Reg, Reg> arrayOf(const Instruction& instruction) const {
        if (instruction.op != Op::Load && instruction.op != Op::Store)
            return {};
        const Address& address = program_.addresses[instruction.detail];
        if (kernel_.objects[address.object].space != Space::Local)
            return {};
        std::size_t end = std::size_t{address.offset} + address.extent;
        for (const Index& index : address.indices)
            end += std::size_t{index.length - 1} * index.stride;
        return {address.base + static_cast<Reg>(address.offset / 4),
                address.base + static_cast<Reg>(end / 4)};
    }

    template <class Visit>
    void forEachRead(const Instruction& instruction, Visit visit) const {
        Program::forEachInput(program_, instruction, visit);
        if (instruction.wideOperands)
            for (const Reg operand : {instruction.a, instruction.b, instruction.c})
                visit(operand + 1);
        if (instruction.op == Op::Load)
            for (auto [reg, end] = arrayOf(instruction); reg < end; ++reg)
                visit(reg);
    }

    template <class Visit>
    void forEachResult(const Instruction& instruction, Visit visit) const {
        for (Reg reg = instruction.to, end = reg + static_cast<Reg>(program_.resultWords(instruction));
             reg < end; ++reg)
            visit(reg);
    }

    /// Replaces each instruction with what `expand` adds to the new code, and mends the jumps.
    template <class Expand>
    void rewrite(Expand expand) {
        std::vector<Instruction> code;
        std::vector<Pc> moved(code_.size());
        for (Pc pc = 0; pc < code_.size(); ++pc) {
            moved[pc] = static_cast<Pc>(code.size());
            expand(pc, code);
        }
        for (Instruction& each : code)
            if (isJump(each)) {
                each.detail = moved[each.detail];
                each.otherwise = moved[each.otherwise];
            }
        code_ = std::move(code);
    }

    void remove(const std::vector<bool>& gone) {
        rewrite([&](Pc pc, std::vector<Instruction>& code) {
            if (!gone[pc])
                code.push_back(code_[pc]);
        });
    }

    /// So that each word of a vector can go by itself.
    void splitDeclarations() {
        rewrite([&](Pc pc, std::vector<Instruction>& code) {
            Instruction each = code_[pc];
            if ((each.op != Op::Clear && each.op != Op::Declare) || each.detail > 16)
                return code.push_back(each);
            for (std::uint32_t count = std::exchange(each.detail, 1); count > 0; --count, ++each.to)
                code.push_back(each);
        });
    }

    std::vector<int> countArrivals() const {
        std::vector<int> arrivals(code_.size());
        for (Pc pc = 0; pc < code_.size(); ++pc)
            if (const Instruction& each = code_[pc]; isJump(each)) {
                ++arrivals[each.detail];
                arrivals[each.otherwise] += each.op == Op::Branch;
            }
        return arrivals;
    }

    /// Threads meet only at jumps, so one to the next instruction stays if another comes from before it.
    void dropNeedlessJumps() {
        std::vector<bool> meets(code_.size()), gone(code_.size());
        for (Pc pc = 0; pc < code_.size(); ++pc) {
            const Instruction& each = code_[pc];
            gone[pc] = each.op == Op::Jump && each.detail == pc + 1 && !meets[pc + 1];
            if (isJump(each))
                meets[each.detail] = meets[each.otherwise] = true;
        }
        remove(gone);
    }

    std::vector<Block> findBlocks() const {
        const std::vector<int> arrivals = countArrivals();
        std::vector<Block> blocks;
        for (Pc pc = 0; pc < code_.size(); ++pc)
            if (pc == 0 || arrivals[pc] > 0 || isJump(code_[pc - 1]))
                blocks.push_back({pc, pc + 1});
            else
                ++blocks.back().end;
        return blocks;
    }

    bool isDead(const Instruction& instruction, const Bits& live) const {
        bool used = !isPure(instruction);
        forEachResult(instruction, [&](Reg reg) { used |= has(live, reg); });
        return !used || (instruction.copies && instruction.to == instruction.a);
    }

    void stepBack(const Instruction& instruction, Bits& live) const {
        forEachResult(instruction, [&](Reg reg) { set(live, reg, false); });
        forEachRead(instruction, [&](Reg reg) { set(live, reg, true); });
    }

    /// Removes what is never used, and lets `t = a + b; x = t` write `x` at once.
    void sweep() {
        const std::vector<Block> blocks = findBlocks();
        std::vector<Bits> liveAt(code_.size());
        const Bits none((registerCount() + 63) / 64);
        for (const Block& block : blocks)
            liveAt[block.first] = none;
        const auto liveAfter = [&](const Block& block) {
            const Instruction& last = code_[block.end - 1];
            Bits live = last.op == Op::End ? none : liveAt[isJump(last) ? last.detail : block.end];
            for (std::size_t i = 0; i < live.size() && last.op == Op::Branch; ++i)
                live[i] |= liveAt[last.otherwise][i];
            return live;
        };
        for (bool changed = true; std::exchange(changed, false);)
            for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
                Bits live = liveAfter(*block);
                for (Pc pc = block->end; pc-- > block->first;)
                    if (!isDead(code_[pc], live))
                        stepBack(code_[pc], live);
                changed |= live != liveAt[block->first];
                liveAt[block->first] = std::move(live);
            }

        std::vector<bool> gone(code_.size());
        for (const Block& block : blocks) {
            Bits live = liveAfter(block);
            for (Pc pc = block.end; pc-- > block.first;) {
                const Instruction& each = code_[pc];
                gone[pc] =
                    isDead(each, live) || (each.copies && !has(live, each.a) && retarget(block.first, pc));
                if (!gone[pc])
                    stepBack(each, live);
            }
        }
        remove(gone);
        std::erase_if(program_.globals, [&](const Preset& global) { return !has(liveAt[0], global.reg); });
    }

    /// Makes the instruction that computed a copy's source write the copy's target, if nothing between minds.
    bool retarget(Pc blockStart, Pc copy) {
        constexpr Pc furthest = 64;
        const Reg from = code_[copy].a, to = code_[copy].to;
        for (Pc pc = copy; pc-- > blockStart && copy - pc < furthest;) {
            Instruction& each = code_[pc];
            if (each.op <= Op::Divide && each.to == from && !each.wide) {
                each.to = to;
                return true;
            }
            bool minds = false;
            const auto note = [&](Reg reg) { minds |= reg == from || reg == to; };
            forEachRead(each, note);
            forEachResult(each, note);
            const auto [first, end] = arrayOf(each);
            if (minds || (from >= first && from < end) || (to >= first && to < end))
                return false;
        }
        return false;
    }

    /// Within a block: reads go to where a copy came from, and what is computed twice becomes a copy.
    void simplify(Pc first, Pc end) {
        // A register's version goes up with each write, which outdates what was known of it.
        using Value = std::pair<Reg, std::uint32_t>;
        std::unordered_map<Reg, std::uint32_t> versions;
        std::unordered_map<Reg, Value> copiedFrom;
        std::map<std::tuple<std::uintptr_t, Value, Value, Value>, Value> computed;
        const auto valueIn = [&](Reg reg) { return Value{reg, versions[reg]}; };
        const auto holds = [&](const Value& value) { return versions[value.first] == value.second; };
        const auto overwrite = [&](Reg reg) {
            ++versions[reg];
            copiedFrom.erase(reg);
        };
        for (Pc pc = first; pc < end; ++pc) {
            Instruction& each = code_[pc];
            if (!each.wideOperands)
                Program::forEachInput(program_, each, [&](Reg& reg) {
                    if (const auto known = copiedFrom.find(reg);
                        known != copiedFrom.end() && holds(known->second))
                        reg = known->second.first;
                });
            Value* result = nullptr;
            if (each.op <= Op::Divide && !each.copies && !each.wide && !each.wideOperands) {
                const auto [known, isNew] =
                    computed.try_emplace({reinterpret_cast<std::uintptr_t>(each.operation), valueIn(each.a),
                                          valueIn(each.b), valueIn(each.c)});
                if (!isNew && holds(known->second))
                    each = {.copies = true,
                            .to = each.to,
                            .a = known->second.first,
                            .site = each.site,
                            .operation = copyOperation()};
                else
                    result = &known->second;
            }
            const Value source = valueIn(each.a);
            forEachResult(each, overwrite);
            if (each.op == Op::Store)
                for (auto [reg, last] = arrayOf(each); reg < last; ++reg)
                    overwrite(reg);
            if (each.copies)
                copiedFrom[each.to] = source;
            if (result)
                *result = valueIn(each.to);
        }
    }

    const Kernel& kernel_;
    Program& program_;
    std::vector<Instruction>& code_;
};

} // namespace

Kernel optimised(Kernel kernel) {
    if (kernel.unsupported)
        return kernel;
    const auto program = std::make_shared<Program>(*kernel.program);
    // They point into the original's layouts, and only observers need them.
    program->reads.clear();
    program->frames.clear();
    program->globalVariables.clear();
    Optimiser(kernel, *program).run();
    kernel.program = program;
    return kernel;
}

} // namespace gpulab::sim
