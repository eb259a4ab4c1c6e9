#include "sim/run/program.h"

namespace gpulab::sim {

Regs Program::inputsOf(const Instruction& instruction) const {
    Regs inputs{instruction.a, instruction.b, instruction.c};
    const auto add = [&](const auto& regs) { inputs.insert(inputs.end(), regs.begin(), regs.end()); };
    if (instruction.op == Op::Load || instruction.op == Op::Store || instruction.op == Op::Atomic) {
        const Address& address = addresses[instruction.detail];
        for (const Index& index : address.indices)
            inputs.push_back(index.reg);
        add(address.stored);
    } else if (instruction.op >= Op::ImageLoad && instruction.op <= Op::Gather) {
        const Texel& texel = texels[instruction.detail];
        add(texel.coordinates);
        add(texel.offset);
        add(texel.stored);
    }
    return inputs;
}

} // namespace gpulab::sim
