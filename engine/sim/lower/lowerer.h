#pragma once

#include "sim/lower/block_order.h"
#include "sim/lower/builtins.h"
#include "sim/lower/call_map.h"

namespace gpulab::sim {

/// One attempt to turn a kernel's IR into a Program, with all calls inlined.
class Lowerer {
public:
    Lowerer(const ir::Module& module, const LaunchShape& shape, PointerFacts& facts, Kernel& kernel,
            Program& program);

    void lower();
    /// The line that is being lowered.
    Location where() const;

private:
    /// The call that is being inlined.
    struct Call {
        const ir::Function& function;
        int id = 0;
        bool isResultUsed = true; ///< For library code, that of the user's call.
        CallMap map;
        std::unordered_map<std::string, Words> values;
        std::map<std::string, std::string> fixedParameters; ///< By the variable that clang copies each to.
        std::set<std::string> deadLoads;
        std::vector<RegionId> regions;
        const ir::Block* block = nullptr;
        std::map<std::string, Pc> labels;
        std::vector<std::tuple<Pc, Pc Instruction::*, std::string>> jumps;
        std::map<std::string, SiteId> loops;
        std::map<const ir::Value*, Words> phis;
        Words result;
    };

    // lowerer.cpp
    void lower(const ir::Value& instruction);
    Words wordsOf(const ir::Value& value);
    std::vector<TypedWords> operandsOf(const ir::Value& value, std::size_t first = 0);
    void allocate(const ir::Value& instruction);
    void store(const ir::Value& instruction);
    void declare(const ir::Value& instruction);

    // calls.cpp
    std::vector<Words> kernelArguments(const ir::Function& function);
    Words call(const ir::Value& instruction);
    Words callBuiltin(const ir::Value& instruction);
    Words inlineCall(const ir::Function& function, const ir::Value* instruction,
                     std::vector<Words> arguments);
    void leaveKernel(const std::string& why);

    // branches.cpp
    void lowerBlocks();
    bool lowerControl(const ir::Value& instruction);
    void aim(Pc jump, Pc Instruction::*side, const std::string& label);
    void feedPhis(const std::string& label);
    /// Where ways meet, each puts its words into the same registers.
    void contribute(const void* key, const Words& to, const Words& from);
    Words merged(const void* key, Words words);

    const ir::Module& module_;
    const LaunchShape& shape_;
    PointerFacts& facts_;
    Kernel& kernel_;
    Program& program_;
    WordEmitter emitter_;
    Regions regions_;
    Accesses accesses_;
    CallMap::Lines lines_;
    std::vector<Call*> calls_;
    Call* call_ = nullptr;
    std::vector<Pc> exits_;
};

} // namespace gpulab::sim
