#include "compiler/hlsl/check/checker.h"

namespace gpulab::hlsl {
namespace {

std::size_t requiredArguments(const Callable& callable) {
    std::size_t count = callable.defaults.size();
    while (count > 0 && callable.defaults[count - 1])
        --count;
    return count;
}

std::string typesOf(const std::vector<Expression>& arguments) {
    Names names;
    for (const Expression& argument : arguments)
        names.push_back(toString(*argument.type));
    return join(names, ", ");
}

Diagnostic candidateNote(const Callable& callable) {
    if (!callable.function)
        return {Severity::Note, callable.declaration->where, "this template is a candidate"};
    Names names;
    for (const Variable* parameter : callable.parameters)
        names.push_back((!parameter->out ? ""
                         : parameter->in ? "inout "
                                         : "out ") +
                        toString(*parameter->type));
    return {Severity::Note, callable.declaration->where,
            fmt::format("a candidate is {}({})", callable.function->name, join(names, ", "))};
}

/// Settles a tie; the least wins. A plain function beats a template, a template that spells out more beats
/// one that leaves more open, and `float` beats `half`, which is the same type here.
std::tuple<bool, int, int, bool> preference(const Callable& callable) {
    const ast::Declaration& declaration = *callable.declaration;
    int open = 0;
    for (const ast::Parameter& parameter : declaration.parameters)
        if (parameter.declarator.dimensions.empty() &&
            findNamed(declaration.templateParameters, parameter.type.name.last()))
            ++open;
    return {callable.isInstance, open, callable.aliases, declaration.constMethod};
}

} // namespace

std::vector<Callable*> Checker::candidatesIn(const Symbols& symbols) {
    std::vector<Callable*> candidates;
    for (const Symbol* symbol : symbols) {
        for (Callable* function : symbol->functions)
            if (!contains(candidates, function))
                candidates.push_back(function);
        if (!candidates.empty() && candidates[0]->owner)
            break; // A method hides those of its struct's base.
    }
    return candidates;
}

std::optional<Checker::Cost> Checker::callCost(const Callable& callable, const Expressions& arguments) {
    if (arguments.size() > callable.parameters.size() || arguments.size() < requiredArguments(callable))
        return std::nullopt;
    Cost total = 0;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Variable& parameter = *callable.parameters[i];
        const auto cost = argumentCost(arguments[i], parameter.type, parameter.in, parameter.out);
        if (!cost)
            return std::nullopt;
        total += *cost;
    }
    return total;
}

std::optional<Checker::Cost> Checker::intrinsicCost(const std::string& name, const Expressions& arguments) {
    Signature signature;
    try {
        signature = intrinsicSignature(name, arguments, {}, types_);
    } catch (const Error&) {
        return std::nullopt;
    }
    Cost total = 0;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const auto& [type, out] = signature.parameters.at(i);
        const auto cost = argumentCost(arguments[i], type, !out, out);
        if (!cost)
            return std::nullopt;
        total += *cost;
    }
    return total;
}

Checker::Match Checker::bestMatch(const std::vector<Callable*>& candidates, const ast::NamePart& part,
                                  const Expressions& arguments, const Location& where) {
    Match best;
    for (Callable* candidate : candidates) {
        if (!candidate->function) {
            try {
                candidate = instantiate(*candidate, part, arguments, where);
            } catch (const Error&) {
                continue; // A template that does not fit is no candidate.
            }
        } else if (part.hasArguments) {
            continue;
        }
        const auto cost = callCost(*candidate, arguments);
        if (!cost)
            continue;
        const auto rank = std::pair(*cost, preference(*candidate));
        if (!best.callable || rank < std::pair(best.cost, preference(*best.callable)))
            best = {candidate, *cost};
        else if (rank == std::pair(best.cost, preference(*best.callable)))
            best.rival = candidate;
    }
    return best;
}

Callable& Checker::choose(const std::vector<Callable*>& candidates, const ast::NamePart& part,
                          const Expressions& arguments, const Location& where) {
    const Match match = bestMatch(candidates, part, arguments, where);
    if (match.rival)
        throw Error(Fault::Kernel,
                    {{Severity::Error, where,
                      fmt::format("the call {}({}) is ambiguous", part.name, typesOf(arguments))},
                     candidateNote(*match.callable),
                     candidateNote(*match.rival)});
    if (match.callable)
        return *match.callable;
    if (candidates.size() == 1) { // Then the exact cause is worth saying.
        Callable* only = candidates[0];
        if (!only->function)
            only = instantiate(*only, part, arguments, where);
        else if (part.hasArguments)
            failKernel(where, fmt::format("'{}' is not a template", part.name));
        const std::size_t least = requiredArguments(*only);
        const std::size_t most = only->parameters.size();
        if (arguments.size() < least || arguments.size() > most)
            failKernel(where, fmt::format("'{}' takes {}{} argument{}, not {}", part.name,
                                          least == most ? "" : fmt::format("{} to ", least), most,
                                          least == 1 && most == 1 ? "" : "s", arguments.size()));
        for (std::size_t i = 0; i < arguments.size(); ++i)
            pass(arguments[i], only->parameters[i]->type, only->parameters[i]->in, only->parameters[i]->out);
    }
    constexpr std::size_t mostNotes = 6;
    Diagnostics report{
        {Severity::Error, where, fmt::format("no '{}' takes ({})", part.name, typesOf(arguments))}};
    for (std::size_t i = 0; i < std::min(candidates.size(), mostNotes); ++i)
        report.push_back(candidateNote(*candidates[i]));
    throw Error(Fault::Kernel, std::move(report));
}

} // namespace gpulab::hlsl
