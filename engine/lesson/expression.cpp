#include "lesson/expression.h"

#include "base/limits.h"

#include <array>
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

namespace {

std::int64_t bits(double value) {
    return std::abs(value) < 9e18 ? static_cast<std::int64_t>(value) : 0;
}

constexpr std::array<ExpressionFunction, 14> functions{{
    {"abs", 1, [](const double* x) { return std::abs(x[0]); }},
    {"ceil", 1, [](const double* x) { return std::ceil(x[0]); }},
    {"floor", 1, [](const double* x) { return std::floor(x[0]); }},
    {"round", 1, [](const double* x) { return std::round(x[0]); }},
    {"sqrt", 1, [](const double* x) { return std::sqrt(x[0]); }},
    {"log2", 1, [](const double* x) { return std::log2(x[0]); }},
    {"exp", 1, [](const double* x) { return std::exp(x[0]); }},
    {"sin", 1, [](const double* x) { return std::sin(x[0]); }},
    {"cos", 1, [](const double* x) { return std::cos(x[0]); }},
    {"tan", 1, [](const double* x) { return std::tan(x[0]); }},
    {"min", 2, [](const double* x) { return std::min(x[0], x[1]); }},
    {"max", 2, [](const double* x) { return std::max(x[0], x[1]); }},
    {"pow", 2, [](const double* x) { return std::pow(x[0], x[1]); }},
    {"clamp", 3, [](const double* x) { return std::min(std::max(x[0], x[1]), x[2]); }},
}};

// Longer spellings come first, so that `<<` is not read as `<`.
constexpr std::array<ExpressionOperator, 18> operators{{
    {"||", 1, [](double a, double b) -> double { return a != 0 || b != 0; }},
    {"&&", 2, [](double a, double b) -> double { return a != 0 && b != 0; }},
    {"==", 6, [](double a, double b) -> double { return a == b; }},
    {"!=", 6, [](double a, double b) -> double { return a != b; }},
    {"<=", 7, [](double a, double b) -> double { return a <= b; }},
    {">=", 7, [](double a, double b) -> double { return a >= b; }},
    {"<<", 8, [](double a, double b) { return std::floor(a) * std::exp2(std::floor(b)); }},
    {">>", 8, [](double a, double b) { return std::floor(a / std::exp2(std::floor(b))); }},
    {"|", 3, [](double a, double b) -> double { return bits(a) | bits(b); }},
    {"^", 4, [](double a, double b) -> double { return bits(a) ^ bits(b); }},
    {"&", 5, [](double a, double b) -> double { return bits(a) & bits(b); }},
    {"<", 7, [](double a, double b) -> double { return a < b; }},
    {">", 7, [](double a, double b) -> double { return a > b; }},
    {"+", 9, [](double a, double b) { return a + b; }},
    {"-", 9, [](double a, double b) { return a - b; }},
    {"*", 10, [](double a, double b) { return a * b; }},
    {"/", 10, [](double a, double b) { return a / b; }},
    {"%", 10, [](double a, double b) { return std::fmod(a, b); }},
}};

const ExpressionOperator* operatorNamed(std::string_view name) {
    return findNamed(operators, name);
}

} // namespace

struct Expression::Node {
    enum class Kind { Number, Option, Name, Element, Call, Binary, Select } kind = Kind::Number;
    double number = 0;
    std::string name;
    const ExpressionFunction* function = nullptr;
    const ExpressionOperator* binary = nullptr;
    std::vector<Node> operands;
};

namespace {

using Node = Expression::Node;

class Parser {
public:
    Parser(std::string_view text, const Location& where, Names& names)
        : text_(text), rest_(text), where_(where), names_(names) {}

    Node parseAll() {
        constexpr std::size_t longest = limits::expressionLength;
        if (text_.size() > longest)
            failInput(where_, fmt::format("an expression may have at most {} characters", longest));
        Node node = select();
        if (!trim(rest_).empty())
            fail(fmt::format("unexpected '{}'", trim(rest_)));
        return node;
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        failInput(where_, fmt::format("in \"{}\": {}", text_, cause));
    }

    bool accept(std::string_view symbol) {
        rest_ = trim(rest_);
        if (!rest_.starts_with(symbol))
            return false;
        rest_.remove_prefix(symbol.size());
        return true;
    }

    void expect(std::string_view symbol) {
        if (!accept(symbol))
            fail(fmt::format("expected '{}'", symbol));
    }

    static Node combine(const ExpressionOperator* binary, Node left, Node right) {
        Node node{.kind = Node::Kind::Binary, .binary = binary};
        node.operands.push_back(std::move(left));
        node.operands.push_back(std::move(right));
        return node;
    }

    Node select() {
        Node condition = binary(1);
        if (!accept("?"))
            return condition;
        Node node{.kind = Node::Kind::Select};
        node.operands.push_back(std::move(condition));
        node.operands.push_back(select());
        expect(":");
        node.operands.push_back(select());
        return node;
    }

    Node binary(int minimum) {
        Node left = unary();
        for (;;) {
            rest_ = trim(rest_);
            const auto* next =
                std::find_if(operators.begin(), operators.end(),
                             [&](const ExpressionOperator& each) { return rest_.starts_with(each.name); });
            if (next == operators.end() || next->precedence < minimum)
                return left;
            rest_.remove_prefix(next->name.size());
            left = combine(next, std::move(left), binary(next->precedence + 1));
        }
    }

    Node unary() {
        if (++depth_ > limits::nesting)
            fail(fmt::format("nested more than {} deep", limits::nesting));
        Node node = accept("-")   ? combine(operatorNamed("-"), {}, unary())
                    : accept("!") ? combine(operatorNamed("=="), {}, unary())
                                  : primary();
        --depth_;
        return node;
    }

    Node primary() {
        if (accept("(")) {
            Node inner = select();
            expect(")");
            return inner;
        }
        if (accept("'")) {
            Node option{.kind = Node::Kind::Option, .name = std::string(rest_.substr(0, rest_.find('\'')))};
            rest_.remove_prefix(option.name.size());
            expect("'");
            return option;
        }
        const std::string word = takeWord();
        if (isDigit(word[0]) || word[0] == '.') {
            const std::optional<double> number = parseNumber(word);
            if (!number)
                fail(fmt::format("'{}' is not a number", word));
            return {.number = *number};
        }
        if (word == "true" || word == "false")
            return {.number = word == "true" ? 1.0 : 0.0};
        if (accept("("))
            return call(word);
        Node node{.kind = Node::Kind::Name, .name = word};
        names_.push_back(word);
        if (accept("[")) {
            node.kind = Node::Kind::Element;
            node.operands.push_back(select());
            expect("]");
        }
        return node;
    }

    std::string takeWord() {
        const bool decimal =
            !rest_.empty() && (isDigit(rest_[0]) || rest_[0] == '.') && !rest_.starts_with("0x");
        std::size_t end = 0;
        while (end < rest_.size() &&
               (isIdentifierChar(rest_[end]) || rest_[end] == '.' ||
                (decimal && rest_[end - 1] == 'e' && (rest_[end] == '-' || rest_[end] == '+'))))
            ++end;
        if (end == 0)
            fail(rest_.empty() ? "expected a value at the end"
                               : fmt::format("expected a value before '{}'", rest_));
        std::string word(rest_.substr(0, end));
        rest_.remove_prefix(end);
        return word;
    }

    Node call(const std::string& name) {
        Node node{.kind = Node::Kind::Call, .function = findNamed(functions, name)};
        if (!node.function)
            fail(fmt::format("unknown function '{}'{}", name, suggestion(name, namesOf(functions))));
        do
            node.operands.push_back(select());
        while (accept(","));
        expect(")");
        if (node.operands.size() != node.function->arity)
            fail(fmt::format("{} takes {} argument(s), not {}", name, node.function->arity,
                             node.operands.size()));
        return node;
    }

    std::string_view text_;
    std::string_view rest_;
    const Location& where_;
    Names& names_;
    int depth_ = 0;
};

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
            if (const std::optional<double> element = scope.element(node.name, bits(value(in[0]))))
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

Expression Expression::parse(const std::string& text, const Location& where) {
    Expression expression(0, where);
    expression.text_ = text;
    expression.root_ = std::make_shared<Node>(Parser(text, where, expression.names_).parseAll());
    return expression;
}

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

void Expression::checkNames(const Scope& scope) const {
    for (const std::string& name : names_)
        if (!scope.knows(name))
            Evaluator{*this, scope}.named(name);
}

} // namespace gpulab
