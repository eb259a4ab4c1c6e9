#pragma once

#include "compiler/hlsl/program.h"

/// From attributes to nodes and kernels, with the rules that hold for one entry point by itself.
namespace gpulab::hlsl {

struct AttributeArgument {
    enum class Kind {
        Integer, ///< `number.integer`; also a bool or an enum.
        Real,    ///< `number.real`.
        String,  ///< `text`.
        Name,    ///< `text` is a bare identifier, where `takesName` asks for one.
    };
    Kind kind = Kind::Integer;
    Location where;
    std::string text;
    Number number;
};

struct Attribute {
    std::string name; ///< As written.
    Location where;
    std::vector<AttributeArgument> arguments;
};
using Attributes = std::vector<Attribute>;

/// Whether this attribute's arguments matter. Those of the others need not be evaluated.
bool usesArguments(std::string_view attribute);
/// Whether its argument names a parameter, and so must not be evaluated.
bool takesName(std::string_view attribute);

struct AttributedParameter {
    Variable* variable = nullptr;
    Attributes attributes;
};

/// For each function with a body that is no template and no method, once its parameters are checked. If it
/// is a node or a kernel, adds it to `program` and sets `Variable::output`; if not, only refuses attributes
/// that make no sense without.
void declareEntryPoint(Program& program, const Function& function, const Attributes& attributes,
                       const std::vector<AttributedParameter>& parameters);

/// Once every body is checked: the rules on what each entry point, and all that it calls, may use.
void checkEntryPoints(Program& program);

} // namespace gpulab::hlsl
