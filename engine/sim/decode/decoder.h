#pragma once

#include "sim/decode/emitter.h"
#include "sim/decode/module.h"

namespace gpulab::sim {

/// Turns SPIR-V into a Program. Calls are inlined and values are taken apart into words, so building and
/// picking apart vectors and structs costs nothing at run time.
class Decoder {
public:
    Decoder(const Module& module, const MappedSource& source, Kernel& kernel, Program& program);
    void decode();
    /// The line that is being decoded.
    Location where() const;

private:
    /// A variable, or a part of one.
    struct Pointer {
        Space space = Space::Local;
        Id root = 0; ///< What names it: the variable or parameter.
        Id type = 0;
        const Layout* whole = nullptr;
        const Layout* layout = nullptr; ///< Null for images and arrays of blocks.
        std::string name;               ///< Of the MemoryObject.
        bool readOnly = false;          ///< Its registers never change.
        Address address;                ///< `suffix` has the path so far.
        Regs texel;                     ///< The coordinates, if it points into an image.
        /// Of an array of blocks or images, the one that only the run knows. Names have `[?]` for it.
        std::optional<Number> choice;
        std::uint32_t choices = 0;
    };

    /// Code from one label up to another, which bounds the scope of the variables inside.
    struct Construct {
        Id first;
        Id after;
        int loopLine = 0;
    };

    struct Usage {
        VariableSlot slot;
        std::optional<Pc> last;
        int firstLine = 0;
    };

    /// The call that is being inlined.
    struct Call {
        Id function = 0;
        int frame = 0;
        int depth = 0;
        SiteId caller = noSite;
        Reg result = 0;
        Id block = 0;
        std::map<Id, Pc> labels;
        std::vector<std::tuple<Pc, Id, Id>> jumps; ///< With their labels; a first one of 0 is the return.
        std::map<Id, Reg> phis;
        std::map<int, SiteId> sites;
        std::vector<Construct> constructs;
        std::map<Id, Usage> locals;
    };

    // decoder.cpp
    void decode(const Statement& statement);
    void enterLine(int line);
    const Regs& words(Id id);
    Regs constantWords(const Statement& constant);
    Numbers numbers(Id id);
    Number number(Id id) { return numbers(id).at(0); }
    Number integer(std::uint32_t value) { return emitter_.constant(Scalar::U32, value); }
    std::uint32_t literal(Id constant) const;
    static Regs wordsOf(const Numbers& numbers);
    void define(const Statement& statement, Regs words) { values_.at(statement.result) = std::move(words); }
    void define(const Statement& statement, const Numbers& numbers) { define(statement, wordsOf(numbers)); }
    /// Defines the result number by number, from the operands from `first` on. A scalar serves every number.
    void map(const Statement& statement, std::size_t first, std::size_t count,
             const std::function<Number(const Numbers&)>& function);
    bool decodeComposite(const Statement& statement);

    // control_flow.cpp
    void inlineCall(Id function, std::span<const Id> arguments, Reg result);
    void bindParameter(const Statement& parameter, Id argument);
    void finishCall();
    bool decodeControl(const Statement& statement);
    void feedPhis(Id target);
    Reg phiInput(const Statement& phi);
    void jump(Id target);
    void decodeBarrier(const Statement& statement);

    // pointers.cpp and loads_and_stores.cpp
    bool decodeMemory(const Statement& statement);
    const Pointer& pointer(Id id);
    Pointer globalPointer(const Statement& variable);
    Pointer localPointer(Id root, Id type, Reg base);
    void declareLocal(const Statement& variable);
    const Layout* layoutOf(Id type, bool inBlock);
    void step(Pointer& pointer, Id index);
    /// Decodes an access once for each block or image that its pointer may stand for.
    bool decodeChoices(const Statement& statement);
    ObjectId objectOf(const Pointer& pointer, std::optional<AccessKind> kind);
    std::uint32_t addressOf(const Pointer& pointer, AccessKind kind, Regs stored = {});
    void noteUse(const Pointer& pointer);
    /// For `Instruction::read`. glslang passes each argument in a variable called `param`.
    std::int32_t readOf(const Pointer& pointer);
    /// Of a vector in memory, it reads only the components whose bits are set.
    Regs load(const Pointer& pointer, std::uint32_t components = ~0U);
    bool isTableCopy(Id variable) const;
    Reg constantTable(Id constant);
    void store(const Pointer& pointer, const Regs& value);

    // atomics.cpp, arithmetic.cpp, standard_functions.cpp, images.cpp and subgroup_operations.cpp
    bool decodeAtomic(const Statement& statement);
    bool decodeArithmetic(const Statement& statement);
    bool decodeBits(const Statement& statement);
    bool decodeMatrix(const Statement& statement);
    void decodeStandard(const Statement& statement);
    bool decodeGeometric(const Statement& statement);
    bool decodePacking(const Statement& statement);
    bool decodeImage(const Statement& statement);
    TextureKind kindOf(const Pointer& image) const;
    Texel texelOf(const Pointer& image, std::optional<AccessKind> access, Regs coordinates,
                  bool samples = false);
    Regs emitTexel(Op op, Texel texel, Reg depth = 0, Reg level = 0);
    /// Width, height, layers and levels.
    Numbers sizeOfImage(const Pointer& image);
    void decodeSize(const Statement& statement);
    /// Gives the register of the level or the bias.
    Reg chooseLevel(const Statement& statement, std::size_t maskAt, Texel& texel);
    static Id imageOperand(const Statement& statement, std::size_t maskAt, spv::ImageOperandsMask which);
    void decodeSample(const Statement& statement);
    bool decodeSubgroup(const Statement& statement);
    bool decodeBallot(const Statement& statement);
    Number shuffle(Number value, Number lane);

    // narrow_numbers.cpp. In registers, numbers of 8 and 16 bits are their 32-bit kin.
    /// Wraps or rounds a statement's result, if it is narrow.
    void narrowResult(const Statement& statement);
    Regs regroupNarrow(const Statement& bitcast);
    /// Number by number. Without `stored`, it loads.
    Regs accessNarrow(const Pointer& pointer, const Regs* stored);

    // fragments.cpp
    bool decodeFragment(const Statement& statement);
    bool decodeInterpolation(const Statement& statement);
    void decodeLevelOfDetail(const Statement& statement);
    Number slopeOf(Number value, std::uint32_t how); ///< See Op::Derivative.
    /// Nothing for an input that compute kernels have too.
    std::optional<Reg> fragmentInput(Id variable, const Layout& layout);
    void finishFragment();

    const Module& module_;
    const MappedSource& source_;
    Kernel& kernel_;
    Program& program_;
    Emitter emitter_;
    Call* call_ = nullptr;
    int line_ = 0;
    std::vector<Regs> values_; ///< By ID. No function is active twice, so each call may overwrite its own.
    std::map<Id, Pointer> pointers_;
    std::map<Id, Reg> tables_;
    std::vector<Id> outputs_;
    std::vector<Pc> discards_;
    std::map<std::pair<Id, std::string>, ObjectId> objects_;
    std::map<std::pair<Id, bool>, const Layout*> layouts_;
};

} // namespace gpulab::sim
