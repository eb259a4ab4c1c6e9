#pragma once

#include "base/layout.h"
#include "base/text.h"
#include "sim/decode/emitter.h"

#include <spirv_cross/spirv.hpp>

#include <array>
#include <map>
#include <span>
#include <stdexcept>

namespace gpulab::sim {

using Id = std::uint32_t;

/// A SPIR-V instruction.
struct Statement {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id result = 0;
    std::span<const std::uint32_t> operands; ///< After the type and the result.
    int line = 0;
    bool lineIsOwn = false; ///< The line was stated in this block, rather than left over from another.

    std::uint32_t operator[](std::size_t index) const {
        if (index >= operands.size())
            throw NotSupported("malformed SPIR-V");
        return operands[index];
    }
};

/// Looks things up in SPIR-V, which must outlive it.
class Module {
public:
    explicit Module(const std::vector<std::uint32_t>& spirv);

    std::size_t idCount() const { return definitions_.size(); }
    Id entryPoint() const { return entryPoint_; }
    std::array<std::uint32_t, 3> groupSize() const { return groupSize_; }
    bool isFragment() const { return fragment_; }
    bool hasMode(spv::ExecutionMode mode) const { return contains(modes_, mode); }
    const Statement& definition(Id id) const { return statements_[definitions_.at(id)]; }
    Id typeOf(Id id) const { return definition(id).type; }
    /// From after the OpFunction to before its end.
    std::span<const Statement> body(Id function) const;
    std::string name(Id id, int member = -1) const;
    std::string text(Id id) const; ///< Of a string or an import.
    std::optional<std::uint32_t> decoration(Id id, spv::Decoration which, int member = -1) const;
    std::optional<std::uint32_t> constant(Id id) const; ///< If it is a constant number.

    /// A bit for each component of a vector that some instruction looks at.
    std::uint32_t componentsUsed(Id vector) const { return componentsUsed_.at(vector); }

    /// The members of a struct, or the one element type of a vector, a matrix or an array.
    Id partOf(Id type, std::uint32_t index = 0) const;
    std::uint32_t lengthOf(Id type) const;
    Scalar scalarOf(Id type) const;       ///< Of a number, a vector or a matrix, in registers.
    Scalar storedScalarOf(Id type) const; ///< The same in a block, where it may be narrower.
    /// Whether it has a number of under 32 bits.
    bool isNarrow(Id type) const { return measures_.contains(type) && measures_.at(type).narrow; }
    std::uint32_t wordsOf(Id type) const;
    /// Where a part starts among the words of a value.
    std::uint32_t wordOf(Id type, std::uint32_t index) const;
    /// With the offsets and strides of a block, or else without padding.
    Layout layoutOf(Id type, bool inBlock) const { return layoutOf(type, inBlock, 0, false); }

private:
    Layout layoutOf(Id type, bool inBlock, std::uint32_t matrixStride, bool rowMajor) const;
    void index(const Statement& statement);
    void noteUses(const Statement& statement);
    void measure(const Statement& type);

    /// Each is capped, so that sums and products cannot overflow.
    struct Measure {
        std::uint64_t words = 0;
        std::uint64_t parts = 1;
        int depth = 0;
        bool narrow = false;
    };

    std::vector<Statement> statements_;
    std::vector<std::uint32_t> definitions_;
    std::vector<std::uint32_t> componentsUsed_;
    std::map<Id, Measure> measures_;
    std::map<std::pair<Id, int>, std::string> names_;
    std::map<std::tuple<Id, int, std::uint32_t>, std::uint32_t> decorations_;
    Id entryPoint_ = 0;
    bool fragment_ = false;
    std::vector<spv::ExecutionMode> modes_;
    std::array<std::uint32_t, 3> groupSize_{1, 1, 1};
};

std::string nameOf(spv::Op op);

} // namespace gpulab::sim
