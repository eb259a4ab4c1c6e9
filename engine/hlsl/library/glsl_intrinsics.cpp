#include "hlsl/library/spelling.h"

namespace gpulab::hlsl {
namespace {

using namespace library;

void requireSubgroups(GlslLibrary& library, const Form& form) {
    const auto uses = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(
            words, [&](std::string_view word) { return form.text.find(word) != std::string_view::npos; });
    };
    library.require("GL_KHR_shader_subgroup_basic");
    if (uses({"subgroupAny", "subgroupAll"}))
        library.require("GL_KHR_shader_subgroup_vote");
    else if (uses({"Ballot", "Broadcast"}))
        library.require("GL_KHR_shader_subgroup_ballot");
    else if (uses({"Shuffle"}))
        library.require("GL_KHR_shader_subgroup_shuffle");
    else if (uses({"@0"}))
        library.require("GL_KHR_shader_subgroup_arithmetic");
}

bool isConstantTwo(const Expression& expression) {
    return expression.kind == Expression::Kind::Constant &&
           std::ranges::all_of(expression.value, [&](Number number) { return number.real == 2; });
}

/// An `out` operand has the signature's type, whatever the type of the lvalue behind it.
Shape shapeOfOut(const Form& form, Shape first) {
    return form.name == "asuint" ? first.with(Base::Uint) : first;
}

} // namespace

std::string GlslLibrary::intrinsic(const Expression& call, const Names& operands) {
    std::string name = call.name;
    Operands arguments;
    for (std::size_t i = 0; i < operands.size(); ++i)
        arguments.push_back({Shape::of(*call.operands.at(i).type), operands[i]});
    const Result result = call.type->isNumeric() ? Result(Shape::of(*call.type)) : std::nullopt;
    if (result)
        if (auto glsl = spellAlgebra(*this, name, *result, arguments))
            return *glsl;

    // DXC multiplies here, so programs count on the square of a negative number.
    if (name == "pow" && isConstantTwo(call.operands[1])) {
        name = "square";
        arguments.pop_back();
    }
    const Form* form = findForm(name, arguments.empty() ? Base::Uint : arguments.front().shape.base);
    if (!form) {
        const Names placeholders{"@0", "@0, @1", "@0, @1, @2"};
        const std::string text = fmt::format("{}({})", name, placeholders.at(arguments.size() - 1));
        return spell(*this, {name, "", text}, result, arguments);
    }
    if (name.starts_with("Wave") || name.starts_with("Quad")) {
        if (!subgroups_)
            failKernel(call.where, fmt::format("'{}' cannot run here: this device has no subgroups. Test "
                                               "'#if GPULAB_HAS_SUBGROUPS' and do without it there",
                                               name));
        requireSubgroups(*this, *form);
    }
    for (auto i = static_cast<std::size_t>(form->firstOut); i < arguments.size(); ++i)
        arguments[i].shape = shapeOfOut(*form, arguments.front().shape);
    return spell(*this, *form, result, arguments);
}

} // namespace gpulab::hlsl
