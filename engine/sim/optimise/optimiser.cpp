#include "sim/optimise/code.h"

namespace gpulab::sim {
namespace {

/// Into copies of 0, which other instructions can then read directly or make needless.
void splitDeclarations(Code& code) {
    code.rewrite([&](Pc pc, std::vector<Instruction>& fresh) {
        const Instruction& each = code.code[pc];
        if ((each.op != Op::Clear && each.op != Op::Declare) || each.detail > 16)
            return fresh.push_back(each);
        for (auto [reg, end] = code.resultOf(each); reg < end; ++reg)
            fresh.push_back(copyOf(reg, 0, each.site));
    });
}

/// Threads meet only at jumps, so one to the next instruction stays if another comes from before it.
void dropNeedlessJumps(Code& code) {
    std::vector<bool> meets(code.code.size()), gone(code.code.size());
    for (Pc pc = 0; pc < code.code.size(); ++pc) {
        const Instruction& each = code.code[pc];
        gone[pc] = each.op == Op::Jump && each.detail == pc + 1 && !meets[pc + 1];
        if (isJump(each))
            meets[each.detail] = meets[each.otherwise] = true;
    }
    code.remove(gone);
}

enum class Target { Interpreter, Gpu };

Kernel optimisedFor(Target target, Kernel kernel) {
    if (kernel.unsupported)
        return kernel;
    const auto program = std::make_shared<Program>(*kernel.program);
    // They point into the original's layouts, and only observers need them.
    program->reads.clear();
    program->frames.clear();
    program->globalVariables.clear();
    kernel.program = program;

    Code code(kernel, *program);
    splitDeclarations(code);
    // A card makes these checks at no cost.
    if (target == Target::Gpu)
        code.rewrite([&](Pc pc, std::vector<Instruction>& fresh) {
            if (code.code[pc].op != Op::Trap)
                fresh.push_back(code.code[pc]);
        });
    // Liveness takes a bit for each register in each block.
    const auto isTooLarge = [&] {
        return code.blocks().size() * code.registerCount() > std::size_t{1} << 29;
    };
    if (target == Target::Gpu && !isTooLarge())
        foldAndUnroll(code);
    dropNeedlessJumps(code);
    if (isTooLarge())
        return kernel;
    for (int round = 0; round < 2; ++round) {
        removeDeadCode(code);
        reuseValues(code);
    }
    removeDeadCode(code);
    if (target == Target::Interpreter)
        packRegisters(code);
    return kernel;
}

} // namespace

Kernel optimised(Kernel kernel) {
    return optimisedFor(Target::Interpreter, std::move(kernel));
}

Kernel unrolled(Kernel kernel) {
    return optimisedFor(Target::Gpu, std::move(kernel));
}

} // namespace gpulab::sim
