#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

#include <memory>

namespace gpulab {

/// A number. A choice is its option's index, and also compares equal to the option's quoted name.
struct Value {
    double number = 0;
    const Names* options = nullptr;
};

class Expression;

/// What the names in an expression stand for.
class Scope {
public:
    virtual ~Scope() = default;
    virtual std::optional<Value> lookup(const std::string& name) const = 0;
    /// Whether `lookup` would succeed; for a name whose value is costly to find.
    virtual bool knows(const std::string& name) const { return lookup(name).has_value(); }
    /// For `name[index]`.
    virtual std::optional<double> element(const std::string&, std::size_t) const { return std::nullopt; }
    /// What a name stands for, if it is only an abbreviation.
    virtual const Expression* definitionOf(const std::string&) const { return nullptr; }
    /// For suggestions.
    virtual Names names() const = 0;
};

/// Arithmetic on doubles with C's operators and precedence. `/` does not truncate.
class Expression {
public:
    Expression(double constant = 0, Location where = {});
    static Expression parse(const std::string& text, const Location& where);

    double evaluate(const Scope& scope) const;
    /// Rounds down, and refuses what lies outside the range. `what` names the value in that error.
    std::int64_t whole(const Scope& scope, std::string_view what, std::int64_t min, std::int64_t max) const;

    /// Whether `whole` drops a fraction that the author has not allowed for, as `(n + 63) / 64` does.
    bool losesFraction(const Scope& scope) const;

    const Names& names() const { return names_; }
    /// Refuses the first name that the scope does not know.
    void checkNames(const Scope& scope) const;
    const std::string& text() const { return text_; }
    const Location& where() const { return where_; }

    struct Node;

private:
    std::shared_ptr<const Node> root_;
    std::string text_;
    Names names_;
    Location where_;
};

using Expressions = std::vector<Expression>;

} // namespace gpulab
