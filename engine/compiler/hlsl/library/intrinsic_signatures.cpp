#include "compiler/hlsl/library/intrinsic_table.h"
#include "compiler/hlsl/library/shape.h"
#include "compiler/hlsl/library/typing.h"

namespace gpulab::hlsl {
namespace {

using namespace library;

const Type* typeOf(Shape shape, TypeTable& types) {
    return shape.isMatrix() ? types.matrix(shape.base, shape.rows, shape.columns)
                            : types.vector(shape.base, shape.columns);
}

/// A single number fills the other's size; else the larger is cut to the smaller.
Shape commonSize(const CallSite& call, Shape a, Shape b) {
    if (a.components() == 1 || b.components() == 1)
        return b.components() > 1 || a.isScalar() ? b : a;
    if (a.isMatrix() == b.isMatrix())
        return {a.base, std::min(a.columns, b.columns), std::min(a.rows, b.rows)};
    const Shape matrix = a.isMatrix() ? a : b;
    if (a.components() != b.components() && matrix.rows > 1 && matrix.columns > 1)
        call.fail(fmt::format("cannot combine '{}' and '{}'", toString(*typeOf(a, call.types)),
                              toString(*typeOf(b, call.types))));
    return {a.base, std::min(a.components(), b.components())};
}

Base baseWithin(const CallSite& call, Domain domain, Base base) {
    const auto refuse = [&](const char* wanted) {
        call.fail(fmt::format("needs {}, not '{}'", wanted, toString(*call.types.vector(base))));
    };
    if (domain == Domain::Integer && isFloating(base))
        refuse("integers");
    if (domain == Domain::Word && (isInteger64(base) || base == Base::Double || base != widened(base)))
        refuse("a 32-bit type");
    if (domain == Domain::Short && base == widened(base))
        refuse("a 16-bit type");
    if (base == Base::Half && (domain == Domain::Real || domain == Domain::Float))
        return base;
    switch (domain) {
    case Domain::Any: return base;
    case Domain::Real: return commonBase(base, Base::Float);
    case Domain::Float: return Base::Float;
    case Domain::Double: return Base::Double;
    case Domain::Bool: return Base::Bool;
    default: return promoted(base);
    }
}

const Type* resolve(std::string_view code, Shape common, TypeTable& types) {
    struct Code {
        std::string_view letter, word;
        Base base;
    };
    constexpr Code codes[] = {{"B", "bool", Base::Bool},     {"I", "int", Base::Int},
                              {"U", "uint", Base::Uint},     {"F", "float", Base::Float},
                              {"D", "double", Base::Double}, {"H", "half", Base::Half},
                              {"J", "short", Base::Int16},   {"K", "ushort", Base::Uint16}};
    if (code == "void")
        return types.none();
    if (code == "T")
        return typeOf(common, types);
    const int components = isDigit(code.back()) ? code.back() - '0' : 1;
    for (const Code& known : codes) {
        if (code == known.letter)
            return typeOf(common.with(known.base), types);
        if (code.starts_with(known.word))
            return types.vector(known.base, components);
    }
    return types.vector(common.base, components);
}

Names parameterCodes(const IntrinsicRule& rule) {
    return rule.parameters.empty() ? Names{} : split(rule.parameters, ' ');
}

Signature applyRule(const CallSite& call, const IntrinsicRule& rule) {
    const Names codes = parameterCodes(rule);
    Shape size;
    Base base = Base::Bool;
    Base literals = Base::Bool;
    for (std::size_t i = 0; i < codes.size(); ++i) {
        const Shape shape = Shape::of(call.numeric(i));
        if (codes[i].size() == 1)
            size = commonSize(call, size, shape);
        if (codes[i] == "T" || codes[i] == "V4") {
            Base& own = call.arguments[i].literal ? literals : base;
            own = commonBase(own, call.numeric(i).base);
        }
    }
    // A literal does not widen a 16-bit type.
    if (base == widened(base) || (isFloating(literals) && base != Base::Half))
        base = commonBase(base, literals);
    if (size.isMatrix() && !rule.takesMatrices) {
        if (size.rows > 1 && size.columns > 1)
            call.fail("needs vectors, not matrices");
        size = {base, size.components()};
    }
    const Shape common = size.with(baseWithin(call, rule.domain, base));
    Signature signature{resolve(rule.result, common, call.types)};
    for (const std::string_view code : codes) {
        const bool out = code.starts_with('&');
        signature.parameters.push_back({resolve(code.substr(out ? 1 : 0), common, call.types), out});
    }
    return signature;
}

/// Where the inner sizes differ, the larger is cut.
Signature mulSignature(const CallSite& call) {
    if (call.arguments.size() != 2)
        call.failCount({2});
    const Base base = promoted(commonBase(call.numeric(0).base, call.numeric(1).base));
    Shape left = Shape::of(call.numeric(0)).with(base);
    Shape right = Shape::of(call.numeric(1)).with(base);
    Shape result = left.isScalar() ? right : left;
    if (!left.isScalar() && !right.isScalar()) {
        int& height = right.isMatrix() ? right.rows : right.columns;
        height = left.columns = std::min(left.columns, height);
        const int columns = right.isMatrix() ? right.columns : 1;
        result = left.isMatrix() && right.isMatrix() ? Shape{base, columns, left.rows}
                                                     : Shape{base, std::max(left.rows, columns)};
    }
    return {typeOf(result, call.types), {{typeOf(left, call.types)}, {typeOf(right, call.types)}}};
}

Signature matrixSignature(const CallSite& call) {
    if (call.arguments.size() != 1)
        call.failCount({1});
    const Type& matrix = call.numeric(0);
    const bool transposes = call.name == "transpose";
    if (matrix.kind != Type::Kind::Matrix || (!transposes && matrix.rows != matrix.columns))
        call.fail(fmt::format("needs a {}matrix, not '{}'", transposes ? "" : "square ", toString(matrix)));
    if (transposes)
        return {call.types.matrix(matrix.base, matrix.columns, matrix.rows), {{&matrix}}};
    return {call.types.vector(Base::Float), {{call.types.withBase(matrix, Base::Float)}}};
}

Signature barrierSignature(const CallSite& call) {
    const Type* flags = call.types.vector(Base::Uint);
    Signature signature = call.signature(call.types.none(), {{flags}, {flags}});
    const Type* memory = call.arguments[0].type;
    if (memory->kind == Type::Kind::Object) {
        if (!memory->writable && memory->object != Object::ThreadNodeOutputRecords &&
            memory->object != Object::GroupNodeOutputRecords)
            call.fail(
                fmt::format("needs memory flags, an RW resource, an RW input or output records, not '{}'",
                            toString(*memory)));
        signature.parameters[0].type = memory;
    }
    return signature;
}

Signature interlockedSignature(const CallSite& call) {
    const bool isBitwise = call.name.ends_with("FloatBitwise");
    const std::string operation = replaceAll(replaceAll(call.name, "Interlocked", ""), "FloatBitwise", "");
    if (call.arguments.empty())
        call.fail("needs a destination and a value");
    const Type& place = call.numeric(0);
    const bool suits = place.base == Base::Float ? isBitwise || operation == "Exchange"
                                                 : !isBitwise && isIntegral(place.base);
    if (place.kind != Type::Kind::Scalar || !suits)
        call.fail(fmt::format("needs {} as its destination, not '{}'", isBitwise ? "a float" : "an integer",
                              toString(place)));
    return atomicSignature(call, operation, {&place, true}, call.types.vector(place.base));
}

} // namespace

Signature intrinsicSignature(const std::string& name, const std::vector<Expression>& arguments,
                             const Location& where, TypeTable& types) {
    const CallSite call{name, arguments, where, types};
    const auto found = intrinsicTable().find(name);
    if (found == intrinsicTable().end())
        call.fail("is not an intrinsic");
    const IntrinsicEntry& entry = found->second;
    if (!entry.refusal.empty())
        call.fail(fmt::format("is not supported: {}", entry.refusal));
    if (name == "mul")
        return mulSignature(call);
    if (name == "transpose" || name == "determinant")
        return matrixSignature(call);
    if (name == "Barrier")
        return barrierSignature(call);
    if (name.starts_with("Interlocked"))
        return interlockedSignature(call);

    std::vector<std::size_t> counts;
    for (const IntrinsicRule& rule : entry.rules) {
        counts.push_back(parameterCodes(rule).size());
        if (counts.back() == arguments.size())
            return applyRule(call, rule);
    }
    call.failCount(counts);
}

} // namespace gpulab::hlsl
