#pragma once

#include "compiler/hlsl/node_info.h"
#include "compiler/hlsl/number.h"
#include "compiler/reflection.h"
#include <map>

#include <memory>

/// The checker's result and the emitter's input. Names, overloads, templates and default arguments are
/// resolved, a method is a function whose first parameter is `this`, and every conversion is written out.
namespace gpulab::hlsl {

struct Variable;
struct Function;

struct Expression {
    enum class Kind {
        Constant, ///< `value` has each number of the type in order, a matrix's row by row. A string is
                  ///< uint[N].
        Variable,
        Member,  ///< Of operand 0; `indices[0]` says which.
        Swizzle, ///< `indices` of a scalar or vector, or of a matrix as row * columns + column.
        Bits,    ///< A bit field of operand 0; `value` has its first bit and its width.
        Index,   ///< Operand 0 is an array, a vector, a matrix (giving a row) or an object.
        Unary,   ///< `name` is `-`, `~`, `!`, `++`, `--`, or for the postfix forms `x++` and `x--`.
        Binary,  ///< By component; both operands have one type, shifts too. `&&` and `||` are scalar.
        /// `name` is empty, or the operator of a compound assignment. Operand 1 then has the type in which
        /// the operator works: the target is converted to that, and the result back.
        Assign,
        Conditional, ///< A scalar condition; only the chosen side is evaluated.
        Comma,
        /// Takes the operand's first numbers, as `Constant` orders them, and converts each. A scalar
        /// fills the whole type, and a matrix gives a smaller one its top left corner.
        Convert,
        Construct, ///< From all the numbers of the operands, of any types, in order, each converted.
        Call,      ///< An `out` or `inout` operand is an unconverted lvalue, whose type may differ.
        Intrinsic, ///< `name`; operands as for a Call.
        Method,    ///< `name` on the object that is operand 0; the others as for a Call.
    };
    Kind kind = Kind::Constant;
    const Type* type = nullptr;
    Location where;
    std::string name;
    std::vector<Expression> operands;
    std::vector<Number> value;
    std::vector<int> indices;
    const Variable* variable = nullptr;
    const Function* function = nullptr;
    bool literal = false;    ///< A Constant without a suffix, which takes the type of what it meets.
    bool assignable = false; ///< A Method, or an Index of an object, whose result may be written.
};

struct Variable {
    enum class Storage {
        Local,
        Parameter,
        Static, ///< One per thread. A function's `static` is lifted out to one of these.
        GroupShared,
        Resource,       ///< A global object, or an array or a struct that has `parts`.
        ConstantBuffer, ///< A struct. A `cbuffer`'s names are Members of it.
        Uniform,        ///< A global that is none of the above.
    };
    std::string name; ///< Without its namespace, and so not unique. Resources bind by it.
    const Type* type = nullptr;
    Location where;
    Storage storage = Storage::Local;
    bool constant = false;
    bool in = true; ///< Of a parameter.
    bool out = false;
    bool coherent = false;
    bool precise = false;
    std::string semantic; ///< In lower case.
    std::optional<Expression> initial;
    /// For an output parameter of a node, its place in `NodeInfo::outputs`.
    int output = -1;
    /// A global array or struct with resources in it is a global for each element or member.
    std::vector<const Variable*> parts;
    bool isOpen = false;    ///< It is in an array of no given length, so the lesson may lack it.
    std::size_t number = 0; ///< Of a resource, as the value that stands for it.
};

struct Statement {
    enum class Kind {
        Block,
        Declare, ///< `variable`, into the enclosing block.
        Evaluate,
        If,   ///< `body` has the first branch, and perhaps the second.
        Loop, ///< `for` or `while`. A `for` with a first clause stands after it in a Block of their own.
        DoWhile,
        Switch, ///< `body` has Case and Default among the other statements.
        Case,   ///< `value` is a Constant.
        Default,
        Break,
        Continue,
        Return,
    };
    Kind kind = Kind::Block;
    Location where;
    std::optional<Expression> value; ///< What is evaluated, tested (a scalar bool) or returned.
    std::optional<Expression> step;  ///< Of a Loop.
    std::vector<Statement> body;
    const Variable* variable = nullptr;
};

/// Each instance of a template is a function of its own. None is recursive, and all that are called have a
/// body.
struct Function {
    std::string name; ///< Such as `Cursor::Newline` or `Pair::operator+`. Overloads share it.
    Location where;
    const Type* result = nullptr;
    /// `this` is `out` as well as `in` only if the method changes it.
    std::vector<const Variable*> parameters;
    Statement body;
};

/// A function with `[numthreads]` that is no node.
struct KernelEntry {
    std::string name;
    const Function* function = nullptr;
    std::array<unsigned, 3> groupSize{};
};

struct Program {
    std::string file;
    TypeTable types;
    std::deque<Variable> variables; ///< All of them; globals are in the order of their declarations.
    std::deque<Function> functions;
    std::vector<KernelEntry> kernels;
    std::vector<NodeInfo> nodes;
    std::map<const Function*, WaveSizes> waveSizes; ///< Of the entry points.
    std::vector<const Function*> nodeFunctions;     ///< In step with `nodes`.
    Diagnostics warnings;
};

} // namespace gpulab::hlsl
