#include "compiler/hlsl/check/lvalues.h"

#include <set>

namespace gpulab::hlsl {
namespace {

using Kind = Expression::Kind;

std::string whyNotWritable(const Variable& variable) {
    if (variable.storage == Variable::Storage::ConstantBuffer)
        return fmt::format("'{}' is a constant buffer", variable.name);
    if (variable.storage == Variable::Storage::Uniform)
        return fmt::format("'{}' is a uniform, as is any global without 'static'", variable.name);
    if (variable.storage == Variable::Storage::Resource)
        return fmt::format("'{}' is a global resource", variable.name);
    if (!variable.constant)
        return {};
    return variable.name == "this" ? "the method is const" : fmt::format("'{}' is const", variable.name);
}

} // namespace

bool isPart(const Expression& expression) {
    return expression.kind == Kind::Member || expression.kind == Kind::Swizzle ||
           expression.kind == Kind::Bits ||
           (expression.kind == Kind::Index && expression.operands[0].type->kind != Type::Kind::Object);
}

std::string whyNotWritable(const Expression& expression) {
    const std::vector<int>& indices = expression.indices;
    if (std::set(indices.begin(), indices.end()).size() != indices.size())
        return "the swizzle names a component twice";
    if (isPart(expression))
        return whyNotWritable(expression.operands[0]);
    if (expression.assignable)
        return {};
    if (expression.kind == Kind::Variable)
        return whyNotWritable(*expression.variable);
    if (expression.kind == Kind::Constant)
        return expression.name.empty() ? "it is a constant" : fmt::format("'{}' is const", expression.name);
    if (expression.kind == Kind::Index || (expression.kind == Kind::Method && expression.name == "Get"))
        return fmt::format("'{}' is read-only", toString(*expression.operands[0].type));
    return "it is a temporary value";
}

const Variable* rootVariable(const Expression& expression) {
    return isPart(expression) ? rootVariable(expression.operands[0]) : expression.variable;
}

} // namespace gpulab::hlsl
