#pragma once

#include "lesson/expression.h"

#include <cmath>

namespace gpulab {

struct ExpressionFunction {
    std::string_view name;
    std::size_t arity;
    double (*apply)(const double*);
};

struct ExpressionOperator {
    std::string_view name;
    int precedence;
    double (*apply)(double, double);
};

struct Expression::Node {
    enum class Kind { Number, Option, Name, Element, Call, Binary, Select } kind = Kind::Number;
    double number = 0;
    std::string name;
    const ExpressionFunction* function = nullptr;
    const ExpressionOperator* binary = nullptr;
    std::vector<Node> operands;
};

/// For bitwise operators and indices; 0 if it does not fit.
inline std::int64_t bitsOf(double value) {
    return std::abs(value) < 9e18 ? static_cast<std::int64_t>(value) : 0;
}

} // namespace gpulab
