#pragma once

#include "sim/dispatch.h"
#include "sim/run/operations.h"

#include <algorithm>
#include <deque>
#include <map>

namespace gpulab::sim {

enum class Op : std::uint8_t {
    Compute, ///< `operation`
    Divide,  ///< Likewise, after a look at the divisor `b`.
    Clear,   ///< Zeroes `detail` registers from `to`.
    Declare, ///< Likewise, for a variable that has no value yet.
    Jump,    ///< To `detail`.
    Branch,  ///< To `detail` where `a` holds, and elsewhere to `otherwise`.
    End,
    Barrier, ///< `barriers[detail]`. If that is masked, `a` has the lanes that should take part.
    Trap,    ///< Reports `traps[detail]` where `a` holds.
    Print,   ///< `prints[detail]`, with the low word `a` and the high word `b`.
    // With `addresses[detail]`:
    Load,
    Store,
    Atomic,
    ArrayLength,
    // With `texels[detail]`:
    ImageLoad,
    ImageStore,
    ImageAtomic,
    ImageSize,
    Sample,
    Gather,
    // Over subgroups. The folds use `combine`.
    Reduce, ///< In clusters of `detail` lanes, unless that is 0. `mostThreads` is the whole group.
    InclusiveScan,
    ExclusiveScan, ///< `b` is the identity.
    Shuffle,       ///< Reads `a` of the subgroup's lane `b`.
    Derivative,    ///< Of `a`, within the quad. `detail` is 1 along x or 2 along y, plus 4 if coarse.
};

/// Which operands a result depends on.
enum class Needs : std::uint8_t {
    All,
    Chosen,    ///< `c`, and the one of `a` and `b` that it picks.
    UntilZero, ///< Either is enough if it is 0,
    UntilTrue, ///< or if it is true.
};

/// What a loop reads that another thread could change meanwhile.
enum class Polls : std::uint8_t { Nothing, Loads, Atomics };

/// An atomic stores `combine(old, a)`; if it `compares`, then only where the old value is `b`.
struct Instruction {
    Op op = Op::Compute;
    bool wide = false; ///< The numbers have 64 bits.
    bool wideOperands = false;
    bool copies = false;
    bool compares = false;
    bool adds = false;
    bool needsSource = false;       ///< Of a shuffle: what an absent lane gives counts as unset.
    Polls polls = Polls::Nothing;   ///< Of an access, and of the jump that repeats a loop around one.
    bool silent = false;            ///< It is our own bookkeeping, so it does not start a line.
    std::uint8_t floatOperands = 0; ///< How many, if it could make a NaN.
    Needs needs = Needs::All;
    Math math = Math::Add;     ///< What `operation` or `combine` does, unless it copies,
    Scalar type = Scalar::U32; ///< and to which operands.
    Reg to = 0;
    Reg a = 0;
    Reg b = 0;
    Reg c = 0;
    std::uint32_t detail = 0;
    Pc otherwise = 0;
    std::int32_t read = -1; ///< In `Program::reads`, if it loads from a variable of the user's.
    SiteId site = 0;
    SiteId loop = noSite; ///< For a jump that repeats a loop, where that starts.
    Operation operation = nullptr;
    Combine combine = nullptr;
    const char* name = ""; ///< Of the operation in the source.
};

inline bool isAccess(const Instruction& each) {
    return each.op >= Op::Load && each.op <= Op::Gather && each.op != Op::ArrayLength &&
           each.op != Op::ImageSize;
}

/// An index that is only known at run time.
struct Index {
    Reg reg = 0;
    bool isSigned = false;
    std::uint32_t stride = 0;
    std::uint32_t length = 0; ///< 0 for an open-ended array, which begins at `start`.
    std::uint32_t start = 0;
    std::string prefix; ///< The text since the previous such index.
    /// Through a pointer, an index need not count the object's own elements. Messages count those of this
    /// size.
    std::uint32_t elementBytes = 0;
};

/// Words of a value that lie back to back in memory.
struct Run {
    std::uint32_t offset = 0;
    std::uint32_t firstWord = 0;
    std::uint32_t words = 0;
    std::uint64_t unused = 0; ///< As in MemoryAccess.
};

struct Address {
    ObjectId object = 0;
    Reg base = 0; ///< Of a Local object.
    std::uint32_t offset = 0;
    std::vector<Index> indices;
    std::string suffix;       ///< The text after the last of them.
    std::uint32_t extent = 0; ///< The bytes up to the end of the last run.
    std::vector<Run> runs;
    Regs stored;
    bool coherent = false;
    std::uint32_t wordBytes = 4; ///< 1 or 2 for an access to so little, which has one word.

    /// The end of what any indices can reach, if all arrays have a length.
    std::size_t furthest() const {
        std::size_t end = std::size_t{offset} + extent;
        for (const Index& index : indices)
            end += std::size_t{index.length - 1} * index.stride;
        return end;
    }
    std::uint32_t words() const { return runs.empty() ? 0 : runs.back().firstWord + runs.back().words; }
};

struct Texel {
    ObjectId object = 0;
    Regs coordinates; ///< x, y and perhaps the layer or z. A cube is sampled by direction, and then layer.
    std::array<Reg, 3> offset{};
    Regs stored; ///< Or a sample's gradients, three along x and three along y.
    /// `Given` is the instruction's `b`. `FromQuad` takes that for a bias.
    enum class Level { First, Given, FromQuad, FromGradients } level = Level::First;
    int component = 0;     ///< For a gather.
    bool compares = false; ///< A sample tells whether `a` passes against the texel.
    bool isTarget = false; ///< A store blends, and goes nowhere if no image is given.
    bool coherent = false;
};

struct Trap {
    ThreadFault::Kind kind = ThreadFault::Kind::Assertion;
    std::string message; ///< It continues "thread 3 of group 0 ".
};

/// Text, and then one conversion of a `printf`. The last part of a call has none, and sends the line off.
struct PrintPart {
    std::string text;
    std::string conversion; ///< As for `printf`, without a length.
    Scalar type = Scalar::U32;
    std::map<std::uint32_t, std::string> strings; ///< For `%s`, by the high word of their address.
};

/// A load from a thread's own variable.
struct VariableRead {
    std::string name;
    const Layout* layout = nullptr;
    Reg base = 0;
    UnsetUse::Origin origin = UnsetUse::Origin::Variable;
};

struct VariableSlot {
    std::string name;
    const Layout* layout = nullptr;
    Regs words;
    Pc from = 0; ///< It is in scope from here, up to `to`.
    Pc to = ~Pc{0};
    std::uint32_t wordBytes = 4; ///< How much of the variable each register holds.
};

/// False for the variables that gpulab adds.
inline bool isUsersName(std::string_view name) {
    return !name.empty() && !name.starts_with("gpulab_") && !name.starts_with("hlsl_");
}

/// False too for those that glslang makes up for arguments, conditional expressions and constant tables.
inline bool isUsersVariable(const std::string& name) {
    return isUsersName(name) && !isOneOf(name, {"param", "indexable"});
}

/// One inlined call.
struct Frame {
    int parent = -1;
    Pc calledAt = 0;
    std::vector<VariableSlot> variables;
};

enum class BuiltIn {
    GroupCount,
    GroupId,
    LocalId,
    GlobalId,
    LocalIndex,
    SubgroupSize,
    SubgroupCount,
    SubgroupId,
    SubgroupLane,
    EqualMask,
    GreaterOrEqualMask,
    GreaterMask,
    LessOrEqualMask,
    LessMask,
    // Of a fragment:
    Coordinates,
    Corner, ///< From 0 at the top left of the viewport to 1 at its bottom right.
    Helper,
};

inline bool changesWithGroup(BuiltIn which) {
    return which == BuiltIn::GroupId || which == BuiltIn::GlobalId || which >= BuiltIn::Coordinates;
}

struct Preset {
    Reg reg = 0;
    std::uint32_t value = 0;
};

/// The whole kernel as one function. Blocks stand in the order of the source, so that the place where
/// threads meet again always lies after the code in which they are apart.
struct Program {
    std::vector<Instruction> prologue; ///< It has no jumps, and runs once for any number of groups.
    std::vector<Instruction> code;
    std::vector<Address> addresses;
    std::vector<Texel> texels;
    std::vector<Barrier> barriers;
    std::vector<Trap> traps;
    std::vector<PrintPart> prints;
    std::vector<VariableRead> reads;
    Regs unsetGlobals; ///< Those without an initialiser.

    bool waitsForGroups = false; ///< A loop polls memory that other groups can write.
    bool needsHelpers = false;   ///< Pixels look at their quads.
    bool originAtBottom = false; ///< `Coordinates` count rows from the last.
    bool wholeCentres = false;   ///< They lack the half.
    Reg lowestReg = 0;
    Reg endReg = 1;
    std::map<Reg, std::uint32_t> constants;
    std::vector<Preset> globals;                   ///< Set anew for each group.
    std::vector<std::pair<BuiltIn, Reg>> builtIns; ///< Each has four registers.
    std::vector<std::pair<ObjectId, std::string>> uniformInitialisers;

    std::vector<Frame> frames;
    std::vector<int> frameOfSite;
    std::vector<VariableSlot> globalVariables;
    std::deque<Layout> layouts;

    /// The registers that it reads, with 0 for those that it lacks. Of a wide number, only the low word is
    /// sure.
    Regs inputsOf(const Instruction& instruction) const;
    /// The same, to change.
    template <class Self, class Code, class Visit>
    static void forEachInput(Self& program, Code& instruction, Visit visit) {
        for (auto* operand : {&instruction.a, &instruction.b, &instruction.c})
            visit(*operand);
        if (instruction.op >= Op::Load && instruction.op <= Op::Atomic) {
            auto& address = program.addresses[instruction.detail];
            for (auto& index : address.indices)
                visit(index.reg);
            std::ranges::for_each(address.stored, visit);
        } else if (instruction.op >= Op::ImageLoad && instruction.op <= Op::Gather) {
            auto& texel = program.texels[instruction.detail];
            std::ranges::for_each(texel.coordinates, visit);
            std::ranges::for_each(texel.offset, visit);
            std::ranges::for_each(texel.stored, visit);
        }
    }
    /// What an access goes to.
    ObjectId objectOf(const Instruction& access) const {
        return access.op < Op::ImageLoad ? addresses[access.detail].object : texels[access.detail].object;
    }
    /// How many registers from `to` it sets.
    std::uint32_t resultWords(const Instruction& instruction) const;
};

/// The last steps of decoding: which words of a load are used, where each loop starts, and whether it may
/// wait.
void analyse(const Kernel& kernel, Program& program);

} // namespace gpulab::sim
