#include "sim/run/program.h"

namespace gpulab::sim {

Regs Program::inputsOf(const Instruction& instruction) const {
    Regs inputs;
    forEachInput(*this, instruction, [&](Reg reg) { inputs.push_back(reg); });
    return inputs;
}

std::uint32_t Program::resultWords(const Instruction& instruction) const {
    switch (instruction.op) {
    case Op::Clear:
    case Op::Declare: return instruction.detail;
    case Op::Load: return addresses[instruction.detail].words();
    case Op::ImageSize:
    case Op::ImageLoad:
    case Op::Sample:
    case Op::Gather: return 4;
    case Op::Jump:
    case Op::Branch:
    case Op::End:
    case Op::Barrier:
    case Op::Trap:
    case Op::Print:
    case Op::Store:
    case Op::ImageStore: return 0;
    default: return instruction.wide ? 2 : 1;
    }
}

} // namespace gpulab::sim
