#pragma once

#include "compiler/hlsl/program.h"

/// Evaluation at compile time.
namespace gpulab::hlsl {

/// How many numbers a value of the type holds.
std::size_t numberCount(const Type& type);

Expression integerConstant(const Type* type, std::int64_t value, const Location& where);
/// An integer without a suffix, in the first of `int`, `uint` and `int64_t` that holds it.
Expression integerLiteral(std::int64_t value, const Location& where, TypeTable& types);

/// The numbers of a Constant or of a `const` variable that has them, or null.
const std::vector<Number>* constantValue(const Expression& expression);
/// A Constant if the operands, which are folded already, allow it; otherwise the expression itself.
Expression fold(Expression expression);
/// A binary operator on two literals, which works in 64 bits and gives a literal.
std::optional<Expression> foldLiterals(const std::string& name, const Expression& left,
                                       const Expression& right, TypeTable& types);

} // namespace gpulab::hlsl
