#include "sim/cost/prices.h"
#include "sim/optimise/liveness.h"

#include <utility>

namespace gpulab::sim {
namespace {

/// Keeps registers alive, and does nothing else.
Instruction useOf(Reg reg) {
    return {.op = Op::Barrier, .a = reg};
}

/// Leaves of each access its address, and what it stores only if the object steers.
void stripAccesses(Code& code, const std::set<ObjectId>& steering) {
    code.rewrite([&](Pc pc, std::vector<Instruction>& fresh) {
        Instruction each = code.code[pc];
        if (!isAccess(each))
            return fresh.push_back(each);
        const ObjectId object = code.program.objectOf(each);
        if (each.op < Op::ImageLoad)
            for (const Index& index : code.program.addresses[each.detail].indices)
                fresh.push_back(useOf(index.reg));
        else
            for (const Reg coordinate : code.program.texels[each.detail].coordinates)
                fresh.push_back(useOf(coordinate));
        if (!steering.contains(object)) {
            if (each.op == Op::Store || each.op == Op::ImageStore)
                return;
            each.a = each.b = 0;
        }
        fresh.push_back(each);
    });
}

} // namespace

// What is still loaded once the results no longer count.
std::set<ObjectId> findSteeringObjects(const Kernel& kernel) {
    std::set<ObjectId> steering;
    // The prologue's loads are out of sight here, and so are the reads of an array that became copies.
    for (ObjectId object = 0; object < kernel.objects.size(); ++object)
        if (const Space space = kernel.objects[object].space;
            space == Space::UniformBlock || space == Space::Local)
            steering.insert(object);
    for (std::size_t before = ~std::size_t{0}; std::exchange(before, steering.size()) != steering.size();) {
        Program program = *kernel.program;
        Code code(kernel, program);
        stripAccesses(code, steering);
        const Liveness liveness(code);
        for (const Code::Block& block : liveness.blocks()) {
            Liveness::Set live = liveness.after(block);
            for (Pc pc = block.end; pc-- > block.first;) {
                const Instruction& each = code.code[pc];
                for (auto [reg, end] = code.resultOf(each); reg < end && isAccess(each); ++reg)
                    if (liveness.has(live, reg))
                        steering.insert(program.objectOf(each));
                if (!liveness.isDead(each, live))
                    liveness.stepBack(each, live);
            }
        }
    }
    return steering;
}

} // namespace gpulab::sim
