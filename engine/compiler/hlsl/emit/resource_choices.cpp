// Which resource an expression uses, and the branches for one that is chosen at run time.
#include "compiler/hlsl/emit/function_writer.h"
#include "compiler/hlsl/emit/glsl_text.h"

#include <fmt/format.h>

namespace gpulab::hlsl::emit {

const Variable& FunctionWriter::resource(const Expression& expression) {
    if (const auto chosen = chosen_.find(&expression); chosen != chosen_.end())
        return *chosen->second;
    const std::vector<const Variable*> found = unit_.flow.candidates(expression, resources_);
    if (found.size() != 1)
        failKernel(expression.where, found.empty()
                                         ? "this does not stand for a resource yet"
                                         : "a resource that is chosen at run time cannot be used here");
    if (unit_.effects.in(expression))
        discard(expression);
    return *found[0];
}

const Expression* FunctionWriter::openChoiceIn(const Expression& expression) const {
    using Kind = Expression::Kind;
    const bool isUse = expression.kind == Kind::Method || expression.kind == Kind::Index;
    for (std::size_t i = 0; i < expression.operands.size(); ++i) {
        const Expression& operand = expression.operands[i];
        if (isUse && operand.type->isResource() && !chosen_.contains(&operand) &&
            unit_.flow.candidates(operand, resources_).size() > 1)
            return &operand;
        // What may be written has to be a place, and so lies inside the branch with whatever writes it.
        const bool isPlace = operand.kind == Kind::Member || operand.kind == Kind::Swizzle ||
                             operand.kind == Kind::Bits || operand.kind == Kind::Index;
        const bool needsPlace = expression.kind == Kind::Call ? expression.function->parameters[i]->out
                                : expression.kind == Kind::Intrinsic || expression.kind == Kind::Method
                                    ? expression.type->kind == Type::Kind::Void || hasOutOperands(expression)
                                    : i == 0 && (expression.kind == Kind::Assign || isIncrement(expression) ||
                                                 &rootOf(expression) != &expression);
        if (const Expression* inner = isPlace && needsPlace ? openChoiceIn(operand) : nullptr)
            return inner;
    }
    return nullptr;
}

std::string FunctionWriter::branchOn(const Expression& choice, const Expression& use, bool wanted) {
    const std::string number = pin(*choice.type, value(choice), Hold::Frozen);
    const std::vector<const Variable*> candidates = unit_.flow.candidates(choice, resources_);
    std::string text;
    for (const Variable* candidate : candidates) {
        chosen_[&choice] = candidate;
        const std::string branch = enclose([&] {
            if (wanted)
                return value(use);
            discard(use);
            return std::string("true");
        });
        text += candidate == candidates.back()
                    ? tight(branch)
                    : fmt::format("{} == {}u ? {} : ", number, candidate->number, tight(branch));
    }
    chosen_.erase(&choice);
    return text;
}

} // namespace gpulab::hlsl::emit
