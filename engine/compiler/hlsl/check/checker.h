#pragma once

#include "compiler/hlsl/builtins.h"
#include "compiler/hlsl/check/entry_points.h"
#include "compiler/hlsl/check/scope.h"

#include <utility>

namespace gpulab::hlsl {

/// Turns a syntax tree into a Program. Each group of its methods has a file of its own.
class Checker {
public:
    explicit Checker(Program& program);
    /// Throws the first mistake of each function, up to the first mistake outside a function.
    void check(const ast::File& file);

private:
    using Expressions = std::vector<Expression>;
    using Symbols = std::vector<const Symbol*>;
    using Statements = std::vector<Statement>;
    using Deduced = std::vector<std::optional<TemplateArgument>>;
    using Cost = std::uint64_t; ///< Of implicit conversions; the overload with the least sum wins.

    struct Context {
        Scope* scope = nullptr;
        Callable* function = nullptr;
        int loops = 0;
        int switches = 0;
        bool returns = false;
    };

    /// Gives a variable another value for a while.
    template <class T>
    class Override {
    public:
        Override(T& target, T value) : target_(target), saved_(std::exchange(target, value)) {}
        ~Override() { target_ = saved_; }
        Override(const Override&) = delete;
        Override& operator=(const Override&) = delete;

    private:
        T& target_;
        T saved_;
    };

    struct Match {
        Callable* callable = nullptr;
        Cost cost = 0;
        const Callable* rival = nullptr; ///< Another that fits as well.
    };

    // checker.cpp
    Scope* newScope(Scope* parent, const std::string& name = {});
    void warn(const Location& where, std::string message);
    Override<int> descend(const Location& where);
    Attributes attributes(const ast::Attributes& written);

    // names.cpp
    Symbols lookUp(const ast::Name& name, bool typesOnly = false);
    Scope* qualifier(const ast::Name& name);
    bool namesType(const ast::Name& name);
    [[noreturn]] void failUnknown(const ast::Name& name, std::string_view what);
    const Type* resolve(const ast::TypeName& type);
    const Type* symbolType(const Symbol& symbol, const ast::NamePart& part, const Location& where);
    const Type* builtInType(const ast::NamePart& part, const Location& where);
    const Type* vectorOrMatrix(const ast::NamePart& part, const Location& where);
    const Type* withDimensions(const Type* element, const std::vector<ast::Expression>& dimensions);
    const Type* arrayOf(const Type* element, std::int64_t length, const Location& where);
    void requireComplete(const Type& type, const Location& where);
    std::optional<bool> statedOrder(const ast::TypeName& type);

    // declarations.cpp
    void declare(const ast::Declaration& declaration);
    void declareNamespace(const ast::Declaration& declaration);
    void declareTypedef(const ast::Declaration& declaration);
    void declareUsing(const ast::Declaration& declaration);
    void declareGlobal(const ast::TypeName& type, const ast::Declarator& declarator);
    void declareConstantBuffer(const ast::Declaration& declaration);
    Variable variableFrom(const ast::TypeName& type, const ast::Declarator& declarator);
    Variable& addVariable(Variable variable);
    Expression initialiser(const ast::Expression& written, const Type* type);
    void flatten(const ast::Expression& written, Expressions& values);

    // structs.cpp
    TypeDetails& newType(Type::Kind kind, const std::string& name, Scope* parent);
    void declareStruct(const ast::Declaration& declaration);
    void defineStruct(TypeDetails& details, const ast::Declaration& declaration);
    void addField(TypeDetails& details, const ast::TypeName& type, const ast::Declarator& declarator,
                  const Variable* buffer);
    void splitIntoParts(Variable& whole, bool ofConstants);

    // bit_fields.cpp
    std::optional<std::int64_t> bitWidthOf(const Type& type, const ast::Declarator& declarator);
    void addBitField(TypeDetails& details, const Type* type, const ast::Declarator& declarator,
                     std::int64_t width);
    Expression field(Expression object, const Symbol& symbol, const Location& where);
    /// Takes a value for each field, and gives one for each member.
    Expressions packBitFields(const Type& type, Expressions values, const Location& where);

    void declareEnum(const ast::Declaration& declaration);
    std::pair<std::size_t, int> weightAndDepth(const Type& type);
    bool derivesFrom(const Type* type, const Type* base);
    bool isScopedEnum(const Type* type);

    // functions.cpp
    void declareFunction(const ast::Declaration& declaration, const Type* owner);
    void defineOutside(const ast::Declaration& declaration);
    void makeSignature(Callable& callable);
    void redeclare(Callable& earlier, const Callable& later);
    void checkBody(Callable& callable);
    void checkWaitingBodies();

    // templates.cpp
    void declareTemplate(const ast::Declaration& declaration);
    void specialiseFunction(const ast::Declaration& declaration, Scope& home);
    TemplateArgument templateArgument(const ast::Expression& written);
    const Type* typeArgument(const ast::Expression& written);
    Deduced explicitArguments(const ast::Declaration& pattern, const ast::NamePart& part,
                              const Location& where);
    Scope* bind(const ast::Declaration& pattern, Scope* parent, Deduced& arguments, const Location& where);
    const Type* instantiate(Template& pattern, const ast::NamePart& part, const Location& where);
    std::pair<const ast::Declaration*, Scope*>
    specialisationFor(const Template& pattern, const TemplateArguments& arguments, const Location& where);
    Callable* instantiate(Callable& pattern, const ast::NamePart& part, const Expressions& arguments,
                          const Location& where);
    Override<int> countInstance(const Location& where);

    // deduction.cpp
    bool deduce(const ast::Declaration& pattern, const ast::Expression& written, TemplateArgument actual,
                Deduced& deduced);
    bool deduce(const ast::Declaration& pattern, const ast::TypeName& written,
                const std::vector<ast::Expression>& dimensions, const Type* actual, Deduced& deduced);
    Deduced deduceCall(const ast::Declaration& pattern, const ast::NamePart& part,
                       const Expressions& arguments, const Location& where);
    std::optional<std::size_t> deduceSpecialisation(const ast::Declaration& candidate,
                                                    const TemplateArguments& arguments, Deduced& deduced);

    // conversions.cpp
    std::optional<Cost> conversionCost(const Type* from, const Type* to, bool literal = false);
    std::optional<Cost> argumentCost(const Expression& argument, const Type* type, bool in, bool out);
    Expression convert(Expression value, const Type* to);
    Expression cast(Expression value, const Type* to, const Location& where);
    Expression construct(const Type* type, Expressions values, const Location& where);
    Expression condition(const ast::Expression& written);
    std::int64_t constantInteger(const ast::Expression& written, std::string_view what);
    void requireWritable(const Expression& target, const Location& where);
    Expression pass(Expression argument, const Type* type, bool in, bool out);

    // expressions.cpp
    Expression expression(const ast::Expression& written);
    Expression literal(const ast::Expression& written);
    Expression named(const ast::Name& name);
    Expression symbolValue(const Symbol& symbol, const ast::Name& name);
    Expression self(const Location& where, std::string_view name);
    Expression member(Expression object, const ast::Name& name, const Location& where);
    Expression swizzle(Expression value, const std::string& letters, const Location& where);
    Expression index(Expression object, Expression position, const Location& where);
    Expression sizeOf(const ast::Expression& written);

    // operators.cpp
    Expression unary(const std::string& name, Expression operand, const Location& where);
    Expression binary(const std::string& name, Expression left, Expression right, const Location& where);
    Expression logical(const std::string& name, Expression left, Expression right, const Location& where);
    Expression assign(const std::string& name, Expression target, Expression value, const Location& where);
    Expression conditional(const ast::Expression& written);
    Base operatorBase(const std::string& name, const Expression& left, const Expression& right,
                      const Location& where);
    const Type* commonShape(const Type* left, const Type* right, Base base, const Location& where);

    // calls.cpp
    Expression call(const ast::Expression& written);
    Expression callNamed(const ast::Name& name, Expressions arguments, const Location& where);
    Expression callMethod(Expression object, const ast::Name& name, Expressions arguments,
                          const Location& where);
    Expression callOperator(const std::string& name, Expressions operands, const Location& where);
    Expression callIntrinsic(const std::string& name, Expressions arguments, const Location& where);
    Expression callObject(Expression object, const std::string& name, const Type* typeArgument,
                          Expressions arguments, const Location& where);
    Expression callFunction(Callable& callable, std::optional<Expression> object, Expressions arguments,
                            const Location& where);

    // overloads.cpp
    static std::vector<Callable*> candidatesIn(const Symbols& symbols);
    std::optional<Cost> callCost(const Callable& callable, const Expressions& arguments);
    std::optional<Cost> intrinsicCost(const std::string& name, const Expressions& arguments);
    Match bestMatch(const std::vector<Callable*>& candidates, const ast::NamePart& part,
                    const Expressions& arguments, const Location& where);
    Callable& choose(const std::vector<Callable*>& candidates, const ast::NamePart& part,
                     const Expressions& arguments, const Location& where);

    // statements.cpp
    void statement(const ast::Statement& written, Statements& into);
    Statement block(const ast::Statement& written);
    Statement loop(const ast::Statement& written);
    Statement switchStatement(const ast::Statement& written);
    Statement returnStatement(const ast::Statement& written);
    void declareLocal(const ast::TypeName& type, const ast::Declarator& declarator, Statements& into);

    Program& program_;
    TypeTable& types_;
    std::deque<Scope> scopes_;
    std::deque<Callable> callables_;
    std::deque<Template> templates_;
    std::unordered_map<const Type*, TypeDetails> details_;
    std::vector<Callable*> waiting_; ///< Methods, whose bodies wait until their struct is complete.
    Context context_;
    Diagnostics errors_;
    int depth_ = 0;
    int templateDepth_ = 0;
    int instances_ = 0;
    bool has16Bits_ = false;
    std::size_t resourceCount_ = 0;
    int aliases_ = 0; ///< See Callable::aliases.
};

/// An expression of any kind but Constant and Variable.
template <class... Operands>
Expression makeExpression(Expression::Kind kind, const Type* type, const Location& where, std::string name,
                          Operands... operands) {
    Expression result{.kind = kind, .type = type, .where = where, .name = std::move(name)};
    result.operands.reserve(sizeof...(operands));
    (result.operands.push_back(std::move(operands)), ...);
    return result;
}

inline Expression reference(const Variable& variable, const Location& where) {
    return {.kind = Expression::Kind::Variable, .type = variable.type, .where = where, .variable = &variable};
}

inline Expression fieldOf(Expression object, std::size_t index, const Location& where) {
    const Type* type = object.type->members[index].type;
    Expression result = makeExpression(Expression::Kind::Member, type, where, {}, std::move(object));
    result.indices = {static_cast<int>(index)};
    return result;
}

} // namespace gpulab::hlsl
