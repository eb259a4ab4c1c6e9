#pragma once

#include "sim/run/program.h"

#include <functional>
#include <map>
#include <stdexcept>

namespace gpulab::sim {

/// What decoding throws at something that it cannot do. The text ends "the simulator cannot run ...".
struct NotSupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Emitter;

/// One number in a register, or in two neighbours. Arithmetic on it writes code.
struct Number {
    Emitter* emitter = nullptr;
    Reg reg = 0;
    Scalar type = Scalar::U32;

    bool wide() const { return sizeOf(type) == 8; }
    /// The same bits as another type, or the low word of a wide number.
    Number as(Scalar other) const { return {emitter, reg, other}; }
    Number withSign(bool sign) const;
    /// A constant of the same type.
    Number like(double value) const;
    Number to(Scalar other) const;
};
using Numbers = std::vector<Number>;

/// The first operand's type decides.
Number apply(Math math, Number a);
Number apply(Math math, Number a, Number b);
Number apply(Math math, Number a, Number b, Number c);
Number select(Number condition, Number yes, Number no);
Number clamp(Number value, Number low, Number high);
Number dot(const Numbers& a, const Numbers& b);

inline Number operator+(Number a, Number b) {
    return apply(Math::Add, a, b);
}
inline Number operator-(Number a, Number b) {
    return apply(Math::Subtract, a, b);
}
inline Number operator-(Number a) {
    return apply(Math::Negate, a);
}
inline Number operator*(Number a, Number b) {
    return apply(Math::Multiply, a, b);
}
inline Number operator/(Number a, Number b) {
    return apply(Math::Divide, a, b);
}
inline Number operator&(Number a, Number b) {
    return apply(Math::And, a, b);
}
inline Number operator|(Number a, Number b) {
    return apply(Math::Or, a, b);
}
inline Number operator^(Number a, Number b) {
    return apply(Math::Xor, a, b);
}
inline Number operator<<(Number a, Number b) {
    return apply(Math::ShiftLeft, a, b.to(a.type));
}
inline Number operator>>(Number a, Number b) {
    return apply(Math::ShiftRight, a, b.to(a.type));
}
inline Number less(Number a, Number b) {
    return apply(Math::Less, a, b);
}
inline Number equal(Number a, Number b) {
    return apply(Math::Equal, a, b);
}
inline Number unequal(Number a, Number b) {
    return apply(Math::NotEqual, a, b);
}

/// Hands out registers, and appends to a Program.
class Emitter {
public:
    Emitter(Program& program, std::size_t threads) : program_(program), threads_(threads) {}

    /// They last until `release` goes below them.
    Reg allocate(std::size_t count);
    Reg top() const { return top_; }
    void release(Reg from) { top_ = from; }
    Reg allocateGlobal(std::size_t count);
    Number constant(Scalar type, std::uint64_t bits);
    void preset(Reg global, std::uint32_t value) { program_.constants[global] = value; }
    bool isConstant(Reg reg) const { return program_.constants.contains(reg); }
    std::uint32_t valueOf(Reg constant) const;

    Pc here() const { return static_cast<Pc>(program_.code.size()); }
    /// Fills in the site and the name.
    Pc emit(Instruction instruction);
    void copy(Reg to, const Regs& from, std::int32_t read = -1);
    void onlyIf(Number condition, const std::function<void()>& body);
    Number builtIn(BuiltIn which, int word = 0);
    /// Over the active lanes of a subgroup, or of clusters of so many lanes.
    Number fold(Op op, Math math, Number value, std::uint32_t cluster = 0);
    /// Gives the instruction a register for its result, and emits it.
    Number emitFor(Scalar type, Instruction instruction);

    SiteId site = 0;
    const char* operationName = "";
    bool silent = false;

private:
    void checkRoom(std::size_t more) const;

    Program& program_;
    std::size_t threads_;
    Reg top_ = 1;
    std::map<std::pair<bool, std::uint64_t>, Reg> constants_;
};

Regs rangeOf(Reg first, std::size_t count);

} // namespace gpulab::sim
