#pragma once

#include "base/text.h"

namespace gpulab {

/// A name that the editor can complete and explain.
struct Symbol {
    enum class Kind { Variable, Function, Macro, Type, Keyword, Member, Method, Attribute };
    std::string name;
    Kind kind = Kind::Variable;
    std::string declaration;
    std::string description;
    std::string type;        ///< Of a variable or a function's result, without template arguments.
    std::string elementType; ///< The `T` of a `type<T>`.
    Names owners;            ///< The types that have it as a member or a method.

    // Of the user's own names only:
    std::string file;
    int line = 0;
    std::size_t offset = 0;                   ///< Of the name.
    std::size_t scopeEnd = std::string::npos; ///< A local name can be used from `offset` to here.

    bool isLocal() const { return scopeEnd != std::string::npos; }
};
using Symbols = std::vector<Symbol>;

} // namespace gpulab
