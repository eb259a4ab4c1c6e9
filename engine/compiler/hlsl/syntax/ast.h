#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

/// HLSL as it is written: no name is looked up, and nothing has a type yet. The parser bounds the tree's
/// depth, so it may be walked recursively.
namespace gpulab::hlsl::ast {

struct Expression;
struct Declaration;

struct NamePart {
    /// An identifier, or `operator+`, `operator[]`, `operator()`. `unsigned int` is written as `uint`.
    std::string name;
    bool hasArguments = false;         ///< It has `<...>`, perhaps empty.
    std::vector<Expression> arguments; ///< One that is a type has the kind Type.
};

/// Such as `x`, `float3`, `::a::b` or `Pair<int, 2>::make`.
struct Name {
    Location where;
    bool global = false; ///< It starts with `::`.
    std::vector<NamePart> parts;

    const std::string& last() const { return parts.back().name; }
    bool isPlain() const { return !global && parts.size() == 1 && !parts[0].hasArguments; }
};

/// A type with the keywords around it.
struct TypeName {
    Name name;
    /// As written: `const`, `static`, `groupshared`, `in`, `out`, `inout`, `uniform`, `extern`, `inline`,
    /// `export`, `precise`, `globallycoherent`, `row_major`, `column_major`, `unorm`, `snorm`, `volatile`...
    Names qualifiers;
    /// Only in a cast, a template argument, `sizeof` or `using`: `(uint[4])x`. See Declarator.
    std::vector<Expression> dimensions;
    bool rowMajorByDefault = false; ///< `#pragma pack_matrix(row_major)` is in force.

    bool has(std::string_view qualifier) const { return contains(qualifiers, qualifier); }
};

struct Expression {
    enum class Kind {
        Empty,       ///< The length in `a[]`.
        Bool,        ///< `integer` is 0 or 1.
        Integer,     ///< `integer`; `text` is the suffix: empty, `u`, `l` or `ul` (`ll` is written as `l`).
        Real,        ///< `real`; `text` is the suffix: empty, `f`, `h` or `l`.
        Character,   ///< `integer`.
        String,      ///< `text`, with escapes resolved and neighbours joined; no final zero.
        Name,        ///< `type.name`; also `this`.
        Type,        ///< `type`; only as a template argument, an operand of SizeOf, or what a Call calls.
        Member,      ///< Operand 0, a dot, and `type.name`, which may have arguments: `buffer.Load<T>`.
        Index,       ///< Operand 0 `[` operand 1 `]`.
        Call,        ///< Operand 0 is a Name, a Member, a Type or any value; the arguments follow it.
        Cast,        ///< `(type)` operand 0.
        SizeOf,      ///< Operand 0 is a Type or a value.
        Unary,       ///< `text` is `+`, `-`, `~`, `!`, `++`, `--`, or for the postfix forms `x++` and `x--`.
        Binary,      ///< `text` is the operator, `&&` and `||` among them.
        Assign,      ///< `text` is empty, or the operator of a compound assignment, without its `=`.
        Conditional, ///< Three operands.
        Comma,       ///< Two operands.
        List,        ///< `{a, b, {c}}`; only as an initialiser.
    };
    Kind kind = Kind::Empty;
    Location where; ///< Of an operator, a member's name, or else the first token. A Call's is its callee's.
    std::string text;
    std::uint64_t integer = 0;
    double real = 0;
    int height = 1; ///< The levels of the tree from here down.
    TypeName type;
    std::vector<Expression> operands;
};

/// `[name(arguments)]`, or `[[vk::name(arguments)]]`, whose name keeps its prefix.
struct Attribute {
    std::string name; ///< As written; HLSL ignores its case.
    Location where;
    std::vector<Expression> arguments;
};
using Attributes = std::vector<Attribute>;

/// The part of a declaration that belongs to one name. `register(...)` is accepted and dropped.
struct Declarator {
    std::string name; ///< Empty for an unnamed parameter.
    Location where;
    std::vector<Expression> dimensions; ///< The outermost first.
    std::string semantic;               ///< In lower case.
    std::string semanticAsWritten; ///< It may turn out to be a constant, and so the width of a bit field.
    std::optional<std::size_t> packOffset; ///< In bytes.
    std::optional<Expression> bitWidth;    ///< Of a bit field.
    std::optional<Expression> initial;     ///< Also a default argument, or an enumerator's value.
};

struct Parameter {
    Attributes attributes;
    TypeName type;
    Declarator declarator;
};

struct TemplateParameter {
    std::string name;
    Location where;
    std::optional<TypeName> type; ///< Of a value parameter; absent for `typename T`.
    std::optional<Expression> fallback;
};

/// Attributes such as `[unroll]` are accepted and dropped. An empty statement is an empty Block.
struct Statement {
    enum class Kind {
        Block,
        Declare, ///< `declarations`, into the enclosing scope.
        Evaluate,
        If,      ///< `body` has the first branch, and perhaps the second.
        For,     ///< `body` has the first clause (Declare, Evaluate or an empty Block), then the loop's body.
        While,   ///< `body` has one statement.
        DoWhile, ///< `body` has one statement.
        Switch,  ///< `body` has Case and Default among the other statements.
        Case,    ///< Only a label.
        Default,
        Break,
        Continue,
        Return,
        Discard,
    };
    Kind kind = Kind::Block;
    Location where;
    std::optional<Expression> value; ///< What is evaluated, tested or returned, or a Case's label.
    std::optional<Expression> step;  ///< Of a For.
    std::vector<Statement> body;
    std::vector<Declaration> declarations;
};

/// `struct S {...} a, b;` becomes a Struct and then Variables, and likewise with `enum` and `typedef`. A
/// struct or enum without a name is given one that no program can spell.
struct Declaration {
    enum class Kind {
        Variables,      ///< `type` and `declarators`; also a struct's fields.
        Typedef,        ///< `type` and `declarators`; also `using A = B;`, which may be a template.
        Function,       ///< `type` is the result. `name` is qualified in a method's definition outside.
        Struct,         ///< `name`, `base` and `members`; also `class`.
        Enum,           ///< `name`, `base`, and the enumerators in `declarators`.
        Namespace,      ///< `name` (one part, empty if it has no name) and `members`.
        ConstantBuffer, ///< `cbuffer` or `tbuffer`: `name` and `members`.
        UsingNamespace, ///< `name`.
        Using,          ///< `using a::b;`: `name`.
        StaticAssert,   ///< `declarators[0]` has the condition as `initial` and the message as `name`.
    };
    Kind kind = Kind::Variables;
    Location where; ///< Of its name, or of its first declarator.
    Attributes attributes;
    /// It follows `template<...>`. A specialisation has arguments in the last part of `name`, or for a
    /// function just no `templateParameters`.
    bool isTemplate = false;
    std::vector<TemplateParameter> templateParameters;
    Name name;
    TypeName type;
    std::vector<Declarator> declarators;
    std::vector<Parameter> parameters;
    std::optional<Statement> body; ///< A Block; absent in a prototype.
    std::optional<TypeName> base;  ///< Of a struct, or an enum's underlying type.
    std::vector<Declaration> members;
    bool defined = true;      ///< False for `struct S;`.
    bool scoped = false;      ///< An `enum class`.
    bool constMethod = false; ///< `const` follows the parameters.
};

struct File {
    std::string path; ///< As `Sources` resolved it.
    std::vector<Declaration> declarations;
    Diagnostics warnings;
    bool has16Bits = false;
};

} // namespace gpulab::hlsl::ast
