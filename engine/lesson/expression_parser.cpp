#include "base/limits.h"
#include "lesson/expression_tree.h"

#include <array>

namespace gpulab {
namespace {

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
    {"|", 3, [](double a, double b) -> double { return bitsOf(a) | bitsOf(b); }},
    {"^", 4, [](double a, double b) -> double { return bitsOf(a) ^ bitsOf(b); }},
    {"&", 5, [](double a, double b) -> double { return bitsOf(a) & bitsOf(b); }},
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
        while (end < rest_.size() && (isIdentifierChar(rest_[end]) || rest_[end] == '.' ||
                                      (decimal && end > 0 && std::tolower(rest_[end - 1]) == 'e' &&
                                       (rest_[end] == '-' || rest_[end] == '+'))))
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

} // namespace

Expression Expression::parse(const std::string& text, const Location& where) {
    Expression expression(0, where);
    expression.text_ = text;
    expression.root_ = std::make_shared<Node>(Parser(text, where, expression.names_).parseAll());
    return expression;
}

} // namespace gpulab
