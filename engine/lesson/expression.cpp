#include "lesson/expression.h"

#include "lesson/expression_tree.h"

#include <array>
#include <cmath>

namespace gpulab {
namespace {

using Node = Expression::Node;

bool isOperator(const Node& node, std::string_view name) {
    return node.kind == Node::Kind::Binary && node.binary->name == name;
}

struct Evaluator {
    const Expression& expression;
    const Scope& scope;

    [[noreturn]] void fail(const std::string& cause) const {
        failInput(expression.where(), fmt::format("in \"{}\": {}", expression.text(), cause));
    }

    Value named(const std::string& name) const {
        const std::optional<Value> value = scope.lookup(name);
        if (!value)
            fail(fmt::format("unknown name '{}'{}", name, suggestion(name, scope.names())));
        return *value;
    }

    /// A quoted option takes its index from the choice on the other side of the operator.
    double operand(const Node& node, const Node& other) const {
        const Names* options = node.kind == Node::Kind::Option && other.kind == Node::Kind::Name
                                   ? named(other.name).options
                                   : nullptr;
        if (!options)
            return value(node);
        const auto found = std::find(options->begin(), options->end(), node.name);
        if (found == options->end())
            fail(fmt::format("{} has no option '{}'{}", other.name, node.name,
                             suggestion(node.name, *options)));
        return static_cast<double>(found - options->begin());
    }

    void addTerms(const Node& node, double sign, std::vector<double>& terms) const {
        if (!isOperator(node, "+") && !isOperator(node, "-")) {
            terms.push_back(sign * value(node));
            return;
        }
        addTerms(node.operands[0], sign, terms);
        addTerms(node.operands[1], isOperator(node, "-") ? -sign : sign, terms);
    }

    bool losesFraction(const Node& node) const {
        const double result = value(node);
        const std::vector<Node>& in = node.operands;
        if (result == std::floor(result))
            return false;
        if (const Expression* definition =
                node.kind == Node::Kind::Name ? scope.definitionOf(node.name) : nullptr)
            return definition->losesFraction(scope);
        if (node.kind == Node::Kind::Select)
            return losesFraction(in[value(in[0]) != 0 ? 1 : 2]);
        if (node.kind == Node::Kind::Call && isOneOf(node.function->name, {"min", "max", "clamp"}))
            return std::ranges::any_of(
                in, [&](const Node& each) { return value(each) == result && losesFraction(each); });
        // Integers are rounded up by adding 1 to the quotient, or one less than the divisor to the dividend.
        std::vector<double> terms;
        addTerms(isOperator(node, "/") ? in[0] : node, 1, terms);
        if (terms.size() < 2)
            return true;
        if (!isOperator(node, "/"))
            return !contains(terms, 1.0);
        const double divisor = value(in[1]);
        return !contains(terms, divisor - 1) && !(contains(terms, divisor) && contains(terms, -1.0));
    }

    double value(const Node& node) const {
        const std::vector<Node>& in = node.operands;
        switch (node.kind) {
        case Node::Kind::Number: return node.number;
        case Node::Kind::Name: return named(node.name).number;
        case Node::Kind::Binary: {
            const double left = operand(in[0], in[1]);
            const bool settled = node.binary->name == (left != 0 ? "||" : "&&");
            return node.binary->apply(left, settled ? left : operand(in[1], in[0]));
        }
        case Node::Kind::Select: return value(in[value(in[0]) != 0 ? 1 : 2]);
        case Node::Kind::Option: fail(fmt::format("'{}' can only be compared with a choice", node.name));
        case Node::Kind::Element:
            if (const std::optional<double> element = scope.element(node.name, bitsOf(value(in[0]))))
                return *element;
            fail(fmt::format("{} has no such element here; only \"until\" can read a buffer", node.name));
        case Node::Kind::Call: break;
        }
        std::array<double, 3> arguments{};
        for (std::size_t i = 0; i < in.size(); ++i)
            arguments[i] = value(in[i]);
        return node.function->apply(arguments.data());
    }
};

} // namespace

Expression::Expression(double constant, Location where)
    : root_(std::make_shared<Node>(Node{.number = constant})), text_(fmt::format("{}", constant)),
      where_(std::move(where)) {}

double Expression::evaluate(const Scope& scope) const {
    return Evaluator{*this, scope}.value(*root_);
}

std::int64_t Expression::whole(const Scope& scope, std::string_view what, std::int64_t min,
                               std::int64_t max) const {
    const double value = std::floor(evaluate(scope));
    if (!(value >= static_cast<double>(min) && value <= static_cast<double>(max)))
        failInput(where_, fmt::format("{} is {}{}; it must be from {} to {}", what, value,
                                      parseNumber(text_) ? "" : fmt::format(" (\"{}\")", text_), min,
                                      formatCount(max)));
    return static_cast<std::int64_t>(value);
}

bool Expression::losesFraction(const Scope& scope) const {
    return Evaluator{*this, scope}.losesFraction(*root_);
}

void Expression::checkNames(const Scope& scope) const {
    for (const std::string& name : names_)
        if (!scope.knows(name))
            Evaluator{*this, scope}.named(name);
}

} // namespace gpulab
