#pragma once

#include "compiler/hlsl/emit/glsl_text.h"
#include "compiler/hlsl/emit/unit.h"

#include <span>

namespace gpulab::hlsl::emit {

const Expression& valueOf(const Statement& statement);

/// Writes one GLSL function. An expression becomes text, plus steps that must run just before it. Steps
/// become statements of their own where they can, and otherwise (under `?:` and `&&`, and in the header of
/// a loop) join the text with commas.
class FunctionWriter {
public:
    explicit FunctionWriter(Unit& unit) : unit_(unit), types_(unit.types), library_(unit.library) {}

    MappedSource write(const Function& function, const ResourceArguments& arguments, const std::string& name);
    MappedSource writeInitialiser(const Variable& variable, const std::string& name);

private:
    struct Step {
        std::string text;
        std::string guard;     ///< It runs only if this holds.
        std::string temporary; ///< The variable that takes `text`, or is only declared if that is empty.
        std::string typeName;  ///< The temporary's.
    };
    /// How long a place must stay the same one.
    enum class Hold {
        Once,     ///< It is used once, straight away.
        Repeated, ///< It is used several times, with nothing else in between.
        Frozen,   ///< Variables may change between its uses.
    };
    using Operands = std::vector<Expression>;

    // statements.cpp
    void line(const std::string& text, const Location& where);
    /// Writes the steps so far as statements.
    void flush(const Location& where);
    /// Keeps only the first so many names in scope.
    void leaveScope(std::size_t outer);
    std::string declareLocal(const Variable& variable);
    std::string declaration(const Variable& variable, const std::string& initial);
    void statement(const Statement& statement);
    /// The statements of a block, or the one statement, indented and in a scope of their own.
    void nested(const Statement& body);
    void block(const Statement& block);
    void declare(const Variable& variable, const Location& where);
    /// Declares the variable of a Declare now, for GLSL to see it beyond a scope that we add.
    void declareAhead(const Statement& statement);
    void loop(const Statement& loop, const Variable* counter);
    void doWhile(const Statement& loop);
    void returnStatement(const Statement& statement);

    // branches.cpp
    /// The variables that a `return` sets instead of leaving at once.
    struct DeferredReturn {
        std::string flag;
        std::string result;
    };
    void sequence(const std::vector<Statement>& statements);
    void ifStatement(const Statement& statement);
    void flatLadder(const std::vector<const Statement*>& rungs);
    /// Opens the first branch of an If, which is skipped, condition and all, once `flag` is set.
    void openUnless(const std::string& flag, const Statement& choice);
    DeferredReturn deferReturns(const std::vector<const Statement*>& choices);
    void returnIfDeferred(const DeferredReturn& deferred, const Location& where);

    // switches.cpp
    void switchStatement(const Statement& statement);
    void switchPiece(const std::string& selector, std::span<const Statement> body, const Location& where);

    // steps.cpp
    void step(std::string text, std::string guard = {});
    std::string temporary(const Type& type, const std::string& initial = {}, const std::string& wanted = {});
    /// Text that may be repeated, and with `Frozen` keeps its value.
    std::string pin(const Type& type, const std::string& text, Hold hold = Hold::Repeated);
    /// One expression that holds both the steps of `make` and the text that it returns.
    std::string enclose(const std::function<std::string()>& make);
    /// The operands from `first` on, evaluated in order. Objects without a value give empty text.
    Names values(const Operands& operands, std::size_t first = 0);

    // expressions.cpp
    std::string value(const Expression& expression);
    /// Adds steps for the effects alone.
    void discard(const Expression& expression);
    std::string binary(const Expression& expression);
    std::string conditional(const Expression& expression);
    std::string assign(const Expression& expression, bool wanted);
    std::string increment(const Expression& expression, bool wanted);

    // conversions.cpp
    struct ScalarText {
        Base base;
        std::string text;
    };
    std::string convert(const Type& from, const Type& to, const std::string& text);
    std::string construct(const Expression& expression);
    void flatten(const Type& type, const std::string& text, std::vector<ScalarText>& scalars);
    std::string regroup(const Type& type, const std::vector<ScalarText>& scalars);

    // lvalues.cpp
    Lvalue lvalueOf(const Expression& expression, Hold hold);
    Lvalue variablePlace(const Variable& variable, const Location& where);
    Lvalue part(Lvalue whole, std::size_t index);
    Lvalue swizzle(const Expression& expression, Hold hold);
    Lvalue element(const Expression& expression, Hold hold);
    Lvalue bufferElement(const Expression& expression, Hold hold);
    Lvalue bufferElement(const Variable& variable, const std::string& at);
    std::string loadBits(const Lvalue& lvalue);
    void storeBits(const Lvalue& lvalue, const std::string& text);
    /// A place whose parts can be named.
    Lvalue opened(Lvalue whole);
    /// An index as `uint`.
    std::string index(const Expression& expression, Hold hold);
    std::string load(const Lvalue& lvalue);
    /// `text` must be free of effects if the place has a guard.
    void store(const Lvalue& lvalue, const std::string& text);
    void noteAccess(const Lvalue& lvalue, Access access);
    /// Stores to an `out` operand, converting.
    void storeTo(const Expression& target, const Type& type, const std::string& text);

    // calls.cpp
    std::string call(const Expression& expression); ///< Empty if it has become a step and leaves no value.
    std::string intrinsic(const Expression& expression);
    std::string method(const Expression& expression);

    // resource_choices.cpp
    /// The global that an expression of a resource type stands for. Adds steps for its effects.
    const Variable& resource(const Expression& expression);
    /// An operand that could be one of several resources, if the expression needs to know which.
    const Expression* openChoiceIn(const Expression& expression) const;
    std::string branchOn(const Expression& choice, const Expression& use, bool wanted);

    // buffer_methods.cpp
    std::string counterMethod(const Expression& expression);
    std::string bufferMethod(const Expression& expression);
    Lvalue rawPlace(const Variable& buffer, const Type& type, const std::string& address,
                    const Location& where);

    // texture_methods.cpp
    std::string textureMethod(const Expression& expression);
    Lvalue texel(const Expression& expression, Hold hold);
    std::string loadTexel(const Texture& texture, const std::string& at, const std::string& level = "0");
    std::string sampleMethod(const Expression& expression);
    void storeTexel(const Texture& texture, const std::string& at, const std::string& text);
    void textureDimensions(const Texture& texture, const Operands& operands);

    // node_methods.cpp
    std::string nodeMethod(const Expression& expression);
    Lvalue record(const Expression& expression, Hold hold);

    // synchronisation.cpp
    /// `operands` from `first` on are the values, and perhaps where the original goes.
    void atomic(const Expression& expression, const Lvalue& target, std::size_t first);
    void barrier(const Expression& expression);

    Unit& unit_;
    GlslTypes& types_;
    GlslLibrary& library_;

    const Type* result_ = nullptr;
    std::map<const Statement*, DeferredReturn> deferred_;
    MappedSource code_;
    std::size_t depth_ = 1;
    std::vector<Step> steps_;
    std::map<const Variable*, std::string> locals_;
    ResourceFlow::Known resources_;
    std::map<const Expression*, const Variable*> chosen_; ///< In the branches that are being written.
    Names inScope_;                                       ///< In the order of their declarations,
    std::set<std::string> takenInScope_;                  ///< and the same for looking up.
    std::set<std::string> temporaries_;
};

} // namespace gpulab::hlsl::emit
