#include "compiler/hlsl/emit/function_writer.h"

namespace gpulab::hlsl::emit {
namespace {

using Kind = Expression::Kind;

/// GLSL's own assignment operators work on it.
bool isDirect(const Lvalue& lvalue) {
    return lvalue.kind == Lvalue::Kind::Named && !lvalue.original;
}

} // namespace

std::string FunctionWriter::value(const Expression& expression) {
    const Operands& operands = expression.operands;
    if (!hasValue(*expression.type)) {
        discard(expression);
        return "";
    }
    if (const Expression* choice = openChoiceIn(expression))
        return branchOn(*choice, expression, true);
    switch (expression.kind) {
    case Kind::Constant:
        return expression.type->kind == Type::Kind::Array
                   ? unit_.table(expression)
                   : types_.constant(*expression.type, expression.value);
    case Kind::Index:
        if (operands[0].type->kind == Type::Kind::Object &&
            operands[0].type->object == Object::NodeOutputArray)
            return nodeMethod(expression);
        [[fallthrough]];
    case Kind::Variable:
    case Kind::Member:
    case Kind::Bits:
    case Kind::Swizzle: return load(lvalueOf(expression, Hold::Once));
    case Kind::Unary:
        return isIncrement(expression)
                   ? increment(expression, true)
                   : library_.unary(expression.name, *operands[0].type, tight(value(operands[0])));
    case Kind::Binary: return binary(expression);
    case Kind::Assign: return assign(expression, true);
    case Kind::Conditional: return conditional(expression);
    case Kind::Comma:
        for (std::size_t i = 0; i + 1 < operands.size(); ++i)
            discard(operands[i]);
        return value(operands.back());
    case Kind::Convert: return convert(*operands[0].type, *expression.type, value(operands[0]));
    case Kind::Construct: return construct(expression);
    case Kind::Call: return call(expression);
    case Kind::Intrinsic: return intrinsic(expression);
    default: return method(expression);
    }
}

void FunctionWriter::discard(const Expression& expression) {
    const auto keep = [&](const std::string& text) {
        if (!isAtom(text))
            step(text);
    };
    if (const Expression* choice = openChoiceIn(expression)) {
        step(branchOn(*choice, expression, false));
    } else if (expression.kind == Kind::Assign) {
        assign(expression, false);
    } else if (isIncrement(expression)) {
        increment(expression, false);
    } else if (expression.kind == Kind::Call) {
        keep(call(expression));
    } else if (expression.kind == Kind::Intrinsic) {
        keep(intrinsic(expression));
    } else if (expression.kind == Kind::Method) {
        keep(method(expression));
    } else if (expression.kind == Kind::Conditional ||
               (expression.kind == Kind::Binary && isOneOf(expression.name, {"&&", "||"}))) {
        if (unit_.effects.in(expression))
            step(expression.kind == Kind::Binary ? binary(expression) : conditional(expression));
    } else {
        for (const Expression& operand : expression.operands)
            discard(operand);
    }
}

std::string FunctionWriter::binary(const Expression& expression) {
    const Operands& operands = expression.operands;
    if (isOneOf(expression.name, {"&&", "||"})) {
        const std::string left = value(operands[0]);
        const std::string right = enclose([&] { return value(operands[1]); });
        const bool chain = operands[0].kind == Kind::Binary && operands[0].name == expression.name;
        return fmt::format("{} {} {}", chain ? left : tight(left), expression.name, tight(right));
    }
    const Names texts = values(operands);
    return library_.binary(expression.name, *operands[0].type, tight(texts[0]), tight(texts[1]));
}

std::string FunctionWriter::conditional(const Expression& expression) {
    const std::string condition = value(expression.operands[0]);
    const auto side = [&](const Expression& operand) {
        return tight(enclose([&] {
            // GLSL's `?:` needs a value even where HLSL's has none.
            const std::string text = value(operand);
            return text.empty() ? "false" : text;
        }));
    };
    const std::string first = side(expression.operands[1]);
    return fmt::format("{} ? {} : {}", tight(condition), first, side(expression.operands[2]));
}

std::string FunctionWriter::assign(const Expression& expression, bool wanted) {
    const Expression& left = expression.operands[0];
    const Expression& right = expression.operands[1];
    const std::string& op = expression.name;
    if (!hasValue(*left.type)) {
        discard(right);
        return "";
    }

    // As in DXC, the right side comes first.
    std::string text = value(right);
    const bool plain = left.kind == Kind::Variable && op.empty();
    if (!plain && right.kind != Kind::Constant && (unit_.effects.in(left) || unit_.effects.in(right)))
        text = pin(*right.type, text, Hold::Frozen);
    const Lvalue target = lvalueOf(left, op.empty() && !wanted ? Hold::Once : Hold::Repeated);
    if (!op.empty()) {
        if (!wanted && isDirect(target) && sameType(*left.type, *right.type) &&
            library_.binary(op, *right.type, "a", "b") == fmt::format("a {} b", op)) {
            noteAccess(target, {});
            step(fmt::format("{} {}= {}", target.text, op, text), target.guard);
            return "";
        }
        const std::string old = convert(*left.type, *right.type, load(target));
        text = convert(*right.type, *left.type, library_.binary(op, *right.type, tight(old), tight(text)));
    }
    if (wanted)
        text = pin(*left.type, text, Hold::Frozen);
    store(target, text);
    return wanted && target.kind == Lvalue::Kind::Bits ? load(target) : text;
}

std::string FunctionWriter::increment(const Expression& expression, bool wanted) {
    const Type& type = *expression.operands[0].type;
    const bool postfix = expression.name[0] == 'x';
    const std::string op(1, expression.name.back());
    const Lvalue target = lvalueOf(expression.operands[0], Hold::Repeated);
    if (isDirect(target) && type.kind != Type::Kind::Matrix && type.base != Base::Bool &&
        !holds16Bits(type) && (!wanted || target.guard.empty())) {
        noteAccess(target, {});
        std::string text = postfix ? target.text + op + op : op + op + target.text;
        if (wanted)
            return text;
        step(text, target.guard);
        return "";
    }
    const Type& working = type.base == Base::Bool ? *types_.table().withBase(type, Base::Int) : type;
    const std::string old = pin(type, load(target), wanted && postfix ? Hold::Frozen : Hold::Once);
    const std::string one =
        types_.constant(working, std::vector<Number>(static_cast<std::size_t>(type.components()), {1, 1}));
    const std::string sum = library_.binary(op, working, tight(convert(type, working, old)), one);
    const std::string next =
        pin(type, convert(working, type, sum), wanted && !postfix ? Hold::Frozen : Hold::Once);
    store(target, next);
    return postfix ? old : next;
}

} // namespace gpulab::hlsl::emit
