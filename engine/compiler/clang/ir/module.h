#pragma once

#include "base/text.h"
#include "compiler/language.h"
#include "compiler/source/mapped_source.h"

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

/// LLVM IR as clang prints it before any optimisation. We read the text, since Mesa brings an LLVM of its own
/// into the process, and two of them crash when they meet.
namespace gpulab::ir {

struct Type {
    enum class Kind { Void, Integer, Float, Pointer, Vector, Array, Struct, Label };

    Kind kind = Kind::Void;
    std::uint32_t bits = 0;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    std::uint32_t space = 0; ///< A pointer's address space.
    std::uint64_t length = 0;
    std::vector<const Type*> members; ///< A struct's, or the one element type.
    std::vector<std::uint64_t> offsets;

    const Type& scalar() const { return kind == Kind::Vector ? *members[0] : *this; }
    bool isSequence() const { return kind == Kind::Vector || kind == Kind::Array; }
    std::size_t parts() const { return isSequence() ? length : members.size(); }
    const Type& part(std::size_t index) const { return *members.at(isSequence() ? 0 : index); }
    std::uint64_t offsetOf(std::size_t index) const {
        return isSequence() ? index * members[0]->size : offsets.at(index);
    }
};

using NodeId = int; ///< Of metadata.
constexpr NodeId noNode = -1;

/// An operand, a constant or an instruction. A constant expression is an instruction without a result's name.
struct Value {
    enum class Kind { Local, Global, Number, Zero, Bytes, Aggregate, Operation };

    Kind kind = Kind::Zero;
    const Type* type = nullptr;  ///< Of an instruction: the one that it names alone, if any.
    std::string name;            ///< Or the opcode, or the bytes.
    std::uint64_t bits = 0;      ///< A number's.
    std::uint32_t alignment = 0; ///< Of a load, a store, or a pointer that is passed to a function.
    std::vector<Value> operands;
    Names flags; ///< Such as `volatile`, or a comparison's predicate.
    std::string result;
    NodeId location = noNode;
    NodeId detail = noNode; ///< The variable of a `declare`, or the loop that a `br` repeats.

    bool is(std::string_view opcode) const { return kind == Kind::Operation && name == opcode; }
};

struct Block {
    std::string label;
    std::vector<Value> code;
};

struct Function {
    struct Parameter {
        std::string name;
        const Type* type = nullptr;
        const Type* copied = nullptr; ///< If it points to a value that the function has a copy of.
    };

    std::string symbol;
    bool isKernel = false;
    std::vector<Parameter> parameters;
    std::vector<Block> blocks;
    std::unordered_map<std::string, int> uses; ///< By a local's name. A `declare` is none.
    NodeId debug = noNode;
    NodeId requiredGroup = noNode;
};

struct Global {
    /// As numbered by both targets, but for constants.
    static constexpr std::uint32_t deviceSpace = 1, sharedSpace = 3, cudaConstantSpace = 4;

    std::string symbol;
    const Type* type = nullptr;
    std::uint32_t space = 0;
    bool isConstant = false; ///< Not even the host can change it.
    bool isManaged = false;
    std::optional<Value> initial; ///< None if it is only declared.
    NodeId debug = noNode;
};

/// `!DIKind(field: value)`, or a list.
struct Node {
    std::string kind;
    std::vector<std::pair<std::string, std::string>> fields; ///< A list's have no names.

    std::string_view text(std::string_view field) const;
    std::int64_t number(std::string_view field) const;
    NodeId link(std::string_view field) const { return idOf(text(field)); }
    std::vector<NodeId> items() const;
    static NodeId idOf(std::string_view text);
};

struct Module {
    Language language = Language::Cuda;
    MappedSource source; ///< The user's own lines. Code from elsewhere is library code.
    std::deque<Type> types;
    std::map<std::string, Function> functions; ///< Those that are defined.
    std::map<std::string, Global> globals;
    std::vector<Node> nodes;

    /// An empty one for `noNode`.
    const Node& node(NodeId id) const;
};

/// Throws a kernel's Error at what it cannot read.
std::shared_ptr<Module> parseModule(std::string_view text, Language language, const std::string& file);

/// The bytes that a variable starts with. Nothing if they hold an address.
std::optional<std::string> initialBytes(const Global& global);

/// The variables that a function and all that it calls can name.
std::vector<const Global*> globalsUsedBy(const Module& module, const Function& function);

} // namespace gpulab::ir
