#include "compiler/hlsl/check/checker.h"

#include "compiler/hlsl/check/call_graph.h"
#include "compiler/hlsl/check/constants.h"

namespace gpulab::hlsl {
namespace {

constexpr std::size_t mostDiagnostics = 20;
/// The parser bounds one function, but a template is checked in the middle of its caller.
constexpr int deepestCode = 640;

} // namespace

Checker::Checker(Program& program) : program_(program), types_(program.types) {
    context_.scope = &scopes_.emplace_back();
}

void Checker::check(const ast::File& file) {
    program_.file = file.path;
    program_.warnings = file.warnings;
    has16Bits_ = file.has16Bits;
    try {
        for (const ast::Declaration& declaration : file.declarations) {
            if (errors_.size() >= mostDiagnostics)
                break;
            declare(declaration);
            checkWaitingBodies();
        }
    } catch (const Error& error) {
        addUnique(errors_, error.diagnostics());
    }
    if (!errors_.empty()) {
        errors_.resize(std::min(errors_.size(), mostDiagnostics));
        throw Error(Fault::Kernel, errors_);
    }
    std::vector<const Function*> undefined;
    for (const Callable& callable : callables_)
        if (callable.function && !callable.checked)
            undefined.push_back(callable.function);
    settleCalls(program_, undefined);
    checkEntryPoints(program_);
}

Scope* Checker::newScope(Scope* parent, const std::string& name) {
    return &scopes_.emplace_back(Scope{.parent = parent,
                                       .prefix = name.empty() ? parent->prefix : parent->prefix + name + "::",
                                       .inTemplate = parent->inTemplate});
}

void Checker::warn(const Location& where, std::string message) {
    if (program_.warnings.size() < mostDiagnostics)
        addUnique(program_.warnings, {{Severity::Warning, where, std::move(message)}});
}

Checker::Override<int> Checker::descend(const Location& where) {
    if (depth_ >= deepestCode)
        failKernel(where, fmt::format("code is nested more than {} levels deep", deepestCode));
    return {depth_, depth_ + 1};
}

Attributes Checker::attributes(const ast::Attributes& written) {
    using Kind = AttributeArgument::Kind;
    Attributes result;
    for (const ast::Attribute& attribute : written) {
        auto& arguments = result.emplace_back(Attribute{attribute.name, attribute.where}).arguments;
        if (!usesArguments(attribute.name) && !takesName(attribute.name))
            continue;
        for (const ast::Expression& argument : attribute.arguments) {
            if (argument.kind == ast::Expression::Kind::String) {
                arguments.push_back({Kind::String, argument.where, argument.text});
            } else if (takesName(attribute.name) && argument.kind == ast::Expression::Kind::Name) {
                arguments.push_back({Kind::Name, argument.where, toString(argument.type.name)});
            } else {
                const Expression value = expression(argument);
                if (value.kind != Expression::Kind::Constant || value.type->kind != Type::Kind::Scalar)
                    failKernel(
                        argument.where,
                        fmt::format("an argument of '{}' must be a number that is known at compile time",
                                    attribute.name));
                const Kind kind = isFloating(value.type->base) ? Kind::Real : Kind::Integer;
                arguments.push_back({kind, argument.where, {}, value.value[0]});
            }
        }
    }
    return result;
}

} // namespace gpulab::hlsl
