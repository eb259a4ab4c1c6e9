#pragma once

#include "compiler/hlsl/program.h"
#include "compiler/hlsl/syntax/ast.h"

#include <unordered_map>

/// What names mean while a file is being checked.
namespace gpulab::hlsl {

struct Scope;
struct Template;

struct TemplateArgument {
    const Type* type = nullptr; ///< Null for a value.
    std::int64_t value = 0;
    bool operator==(const TemplateArgument&) const = default;
};
using TemplateArguments = std::vector<TemplateArgument>;

/// A function as overload resolution sees it: a plain one, a template, or a template's instance.
struct Callable {
    const ast::Declaration* declaration = nullptr; ///< Its definition, once there is one.
    Scope* scope = nullptr;                        ///< Where its names are looked up.
    const Type* owner = nullptr;                   ///< The struct of a method.
    bool isStatic = false;
    Function* function = nullptr; ///< Null for a template.
    Variable* self = nullptr;
    std::vector<Variable*> parameters;            ///< Without `this`.
    std::vector<const ast::Expression*> defaults; ///< In step with the parameters.
    std::vector<std::pair<TemplateArguments, Callable*>> instances;
    Location instantiatedAt; ///< Of a template's instance, or a method of one: its first call.
    int aliases = 0;         ///< How often its parameters name a type such as `half` that stands for another.
    bool isInstance = false;
    bool onDemand = false; ///< Its body is checked only if it is called.
    bool checked = false;
};

/// A struct template or an alias template.
struct Template {
    const ast::Declaration* declaration = nullptr;
    Scope* scope = nullptr;
    std::vector<const ast::Declaration*> specialisations;
    std::vector<std::pair<TemplateArguments, const Type*>> instances;
};

/// What belongs to a struct or an enum besides its Type.
struct TypeDetails {
    Type* type = nullptr;
    Scope* scope = nullptr;
    const Type* base = nullptr;
    const Template* origin = nullptr;
    TemplateArguments arguments;
    bool complete = false;
    bool scoped = false;
    int depth = 0;          ///< Of the structs and arrays inside it.
    std::size_t weight = 1; ///< Its numbers, with an empty struct counted as one.
};

struct Symbol {
    enum class Kind { Variable, Constant, Field, Functions, Type, Template, Namespace };
    Kind kind = Kind::Variable;
    Location where;
    const Variable* variable = nullptr; ///< Also the cbuffer of a Field.
    const Type* type = nullptr;         ///< Also a Constant's type, and the struct of a Field.
    std::int64_t value = 0;             ///< A Constant's value, or a Field's index.
    std::vector<Callable*> functions;
    Template* pattern = nullptr;
    Scope* scope = nullptr;
    const Callable* home = nullptr; ///< The function of a local or a parameter.
    bool alias = false;             ///< A typedef of a type such as `half`.
    std::optional<bool> rowMajor;   ///< What a typedef says of it.
    std::optional<BitField> bits;

    bool namesTypeOrScope() const { return kind >= Kind::Type; }
};

struct Scope {
    Scope* parent = nullptr;
    std::string prefix; ///< Such as `outer::inner::`.
    std::unordered_map<std::string, Symbol> symbols;
    std::unordered_map<std::string, Symbol> hiddenTypes; ///< By a variable or function of the same name.
    std::vector<Scope*> imports; ///< A struct's base, and namespaces named by `using`.
    bool inTemplate = false;

    /// Throws if the name is taken.
    Symbol& add(const std::string& name, Symbol symbol);
    /// Its own meaning of the name, or else those of its imports.
    std::vector<const Symbol*> findInside(const std::string& name, bool typesOnly = false) const;
    /// As `findInside`, in the nearest scope that knows the name.
    std::vector<const Symbol*> find(const std::string& name, bool typesOnly = false) const;
    Names ownNames() const;
    Names visibleNames() const;
};

/// `didYouMean`, whatever the order of the names.
std::string hint(std::string_view name, Names known);
std::string toString(const ast::Name& name);

} // namespace gpulab::hlsl
