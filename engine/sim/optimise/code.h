#pragma once

#include "sim/run/program.h"

/// The optimiser's passes. Each lane sees a Program as ordinary scalar code, so the usual methods hold.
namespace gpulab::sim {

inline bool isJump(const Instruction& instruction) {
    return instruction.op == Op::Jump || instruction.op == Op::Branch;
}

struct RegRange {
    Reg first = 0;
    Reg end = 0;
    bool has(Reg reg) const { return reg >= first && reg < end; }
};

/// A Program that is being changed.
class Code {
public:
    Code(const Kernel& ofKernel, Program& ofProgram)
        : kernel(ofKernel), program(ofProgram), code(ofProgram.code) {}

    const Kernel& kernel;
    Program& program;
    std::vector<Instruction>& code;

    std::size_t registerCount() const { return program.endReg - program.lowestReg + 1; }
    std::size_t slotOf(Reg reg) const { return reg - program.lowestReg; }

    /// What it may reach of an array of the thread's own.
    RegRange arrayOf(const Instruction& instruction) const;
    RegRange resultOf(const Instruction& instruction) const {
        return {instruction.to, instruction.to + static_cast<Reg>(program.resultWords(instruction))};
    }
    /// Its result, or the array that it stores to.
    RegRange changedBy(const Instruction& instruction) const {
        return instruction.op == Op::Store ? arrayOf(instruction) : resultOf(instruction);
    }

    template <class Visit>
    void forEachRead(const Instruction& instruction, Visit visit) const {
        Program::forEachInput(program, instruction, visit);
        if (instruction.wideOperands)
            for (const Reg operand : {instruction.a, instruction.b, instruction.c})
                if (operand != 0)
                    visit(operand + 1);
        if (instruction.op == Op::Load)
            for (auto [reg, end] = arrayOf(instruction); reg < end; ++reg)
                visit(reg);
    }

    /// Replaces each instruction with what `expand(pc, code)` adds to the new code, and mends the jumps.
    template <class Expand>
    void rewrite(Expand expand) {
        std::vector<Instruction> fresh;
        std::vector<Pc> moved(code.size());
        for (Pc pc = 0; pc < code.size(); ++pc) {
            moved[pc] = static_cast<Pc>(fresh.size());
            expand(pc, fresh);
        }
        for (Instruction& each : fresh)
            if (isJump(each)) {
                each.detail = moved[each.detail];
                each.otherwise = moved[each.otherwise];
            }
        code = std::move(fresh);
    }
    void remove(const std::vector<bool>& gone);

    struct Block {
        Pc first;
        Pc end;
    };
    std::vector<Block> blocks() const;
};

Instruction copyOf(Reg to, Reg from, SiteId site);

/// Reads go to where a copy came from, what is computed twice becomes a copy, and what is the same in every
/// group moves to the prologue.
void reuseValues(Code& code);

/// Removes what is never used, and lets `t = a + b; x = t` write `x` at once.
void removeDeadCode(Code& code);

/// Works out what is known before the launch, and unrolls the counted loops that a GPU's compiler would.
/// Subgroups must have 32 lanes.
void foldAndUnroll(Code& code);
/// Lets values that are never alive together share a register, so that they stay in the cache.
void packRegisters(Code& code);

} // namespace gpulab::sim
