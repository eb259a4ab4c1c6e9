#pragma once

#include "compiler/clang/ir/module.h"
#include "sim/decode/emitter.h"
#include "sim/lower/pointer_facts.h"

namespace gpulab::sim {

/// The bytes of a value that one of its words holds: 1, 2 or 4.
struct Piece {
    std::uint32_t offset = 0;
    std::uint32_t bytes = 4;

    std::uint32_t end() const { return offset + bytes; }
    bool operator==(const Piece&) const = default;
};
using Pieces = std::vector<Piece>;

/// One for each word of such a value. Throws NotSupported for numbers that registers cannot hold.
Pieces piecesOf(const ir::Type& type);

/// An Emitter that also knows LLVM's types.
class WordEmitter : public Emitter {
public:
    WordEmitter(Program& program, std::size_t threads) : Emitter(program, threads), program_(program) {}

    Number integer(std::uint32_t value) { return constant(Scalar::U32, value); }
    Number number(const Word& word) { return {this, word.reg}; }
    std::optional<std::uint32_t> known(const Word& word) const;
    Number wide(const Word& low, const Word& high, Scalar type = Scalar::U64);
    Words fresh(std::size_t count);
    void copyWords(const Words& to, const Words& from);

    /// Of a scalar or a vector. Narrow integers become 32-bit ones of that sign.
    Numbers numbers(const Words& words, const ir::Type& type, bool isSigned = false);
    Words words(const Numbers& numbers, const ir::Type& type);
    /// The same bytes in other pieces. Those that are not given are 0.
    Words regrouped(const Words& words, const Pieces& from, const Pieces& to);
    /// With each pointer's pending part added.
    Words settled(Words words);

    /// `body` gets a counter from 0 up to `count`.
    void repeat(Number count, const std::function<void(Number)>& body);
    void trap(Number condition, ThreadFault::Kind kind, std::string message);

private:
    Program& program_;
};

} // namespace gpulab::sim
