#include "compiler/hlsl/emit/unit.h"

#include "base/limits.h"
#include "compiler/hlsl/emit/function_writer.h"
#include "compiler/hlsl/packing.h"

#include <cmath>

namespace gpulab::hlsl::emit {
namespace {

constexpr std::size_t mostInstances = 10'000;

/// Infinity, NaN and most doubles are spelled as calls, which may not initialise a global.
bool isLiteral(const Expression& expression) {
    return expression.kind == Expression::Kind::Constant &&
           std::all_of(expression.value.begin(), expression.value.end(), [](const Number& number) {
               return std::isfinite(number.real) && static_cast<float>(number.real) == number.real;
           });
}

std::string functionName(const std::string& name) {
    static const std::map<char, std::string> operators{
        {'+', "plus"},  {'-', "minus"}, {'*', "times"},   {'/', "over"}, {'%', "modulo"},
        {'=', "equal"}, {'<', "less"},  {'>', "greater"}, {'!', "not"},  {'&', "and"},
        {'|', "or"},    {'^', "xor"},   {'[', "index"},   {'(', "call"}};
    const std::size_t at = name.rfind("operator");
    if (at == std::string::npos)
        return name;
    std::string spelled = name.substr(0, at);
    for (const char c : name.substr(at))
        spelled += operators.contains(c) ? "_" + operators.at(c) : std::string(1, c);
    return spelled;
}

} // namespace

Unit::Unit(const Program& program, const Target& target, const NodeInfo* node)
    : library(target.guards, target.flushesDenormals), types(names, library), words(names, types),
      resources(target, names, types, library), flow(program, target), program_(program), node_(node) {}

const std::string& Unit::instance(const Function& function, const ResourceArguments& arguments,
                                  const Location& calledAt) {
    const auto [entry, isNew] = instances_.try_emplace({&function, arguments});
    std::string& made = entry->second;
    if (!isNew)
        return made;
    if (++callDepth_ > limits::nesting)
        failKernel(calledAt, fmt::format("calls are nested more than {} deep", limits::nesting));
    if (instances_.size() > mostInstances)
        failKernel(calledAt,
                   fmt::format("one entry point uses more than {} functions, counting each choice of "
                               "resource arguments",
                               formatCount(mostInstances)));
    std::string name = functionName(function.name);
    for (const Variable* resource : arguments)
        if (resource)
            name += "_" + resource->name;
    made = names.global(name);
    functions_.append(FunctionWriter(*this).write(function, arguments, made));
    --callDepth_;
    return made;
}

std::string Unit::declaration(const Variable& variable, const std::string& name) {
    std::string plain = fmt::format("{} {}", types.name(*variable.type, variable.where), name);
    if (variable.storage == Variable::Storage::GroupShared)
        return "shared " + plain;
    const bool uniform = variable.storage == Variable::Storage::Uniform;
    if (uniform) {
        uniformNames_[name] = variable.name;
        uniforms_.push_back(layoutOf(*variable.type, Packing::Tight, variable.where));
        uniforms_.back().name = variable.name;
    }
    if (!variable.initial)
        return uniform ? "uniform " + plain : fmt::format("{} = {}", plain, types.constant(*variable.type));
    if (isLiteral(*variable.initial))
        return fmt::format("{}{} = {}",
                           uniform             ? "uniform "
                           : variable.constant ? "const "
                                               : "",
                           plain, types.constant(*variable.type, variable.initial->value));
    if (uniform)
        failKernel(variable.where,
                   fmt::format("the default of '{}' must be a finite constant; to compute the "
                               "value, declare it static",
                               variable.name));
    computedStatics_.push_back(&variable);
    return plain;
}

const std::string& Unit::global(const Variable& variable) {
    std::string& name = globalNames_[&variable];
    if (name.empty()) {
        name = names.global(variable.name);
        globals_.append(declaration(variable, name) + ";", variable.where);
    }
    return name;
}

const std::string& Unit::table(const Expression& constant) {
    const std::string text = types.constant(*constant.type, constant.value);
    std::string& name = tables_[text];
    if (name.empty() && !isLiteral(constant)) {
        name = text;
    } else if (name.empty()) {
        std::string characters;
        for (const Number& number : constant.value)
            if (number.integer >= ' ' && number.integer <= '~' && number.integer != '\\')
                characters += static_cast<char>(number.integer);
        const bool isText = characters.size() + 1 == constant.value.size() &&
                            constant.value.back().integer == 0 && constant.type->element->base == Base::Uint;
        name = names.global(isText ? "text" : "table");
        globals_.append(fmt::format("const {} {} = {};{}", types.name(*constant.type), name, text,
                                    isText ? fmt::format(" // \"{}\"", characters) : ""),
                        constant.where);
    }
    return name;
}

std::string Unit::site(const Location& where) {
    sites_.push_back(where);
    return fmt::format("{}u", sites_.size() - 1);
}

const Layout& Unit::recordLayout(const Type& record, const Location& where) {
    if (holds16Bits(record))
        failKernel(where, "16-bit types in a node's record are not supported");
    if (!recordLayouts_.contains(&record))
        recordLayouts_[&record] = layoutOf(record, Packing::Tight, where);
    return recordLayouts_[&record];
}

const NodeInfo& Unit::node(const std::string& what, const Location& where) const {
    if (!node_)
        failKernel(where, fmt::format("{} works only in a work-graph node", what));
    return *node_;
}

Names Unit::initialiseStatics() {
    std::map<const Variable*, std::string> calls;
    // An initialiser may bring in further statics.
    while (!computedStatics_.empty()) {
        const Variable* variable = computedStatics_.back();
        computedStatics_.pop_back();
        const std::string name = names.global("initialise_" + variable->name);
        functions_.append(FunctionWriter(*this).writeInitialiser(*variable, name));
        calls[variable] = name + "();";
    }
    Names ordered;
    for (const Variable& variable : program_.variables)
        if (const auto found = calls.find(&variable); found != calls.end())
            ordered.push_back(found->second);
    return ordered;
}

Translation Unit::finish(const MappedSource& entry) {
    Translation declared;
    resources.declare(declared);

    Translation translation{.blocks = std::move(declared.blocks),
                            .uniforms = uniforms_,
                            .bindingNames = std::move(declared.bindingNames),
                            .samplers = std::move(declared.samplers),
                            .sites = sites_,
                            .synchronises = synchronises};
    translation.bindingNames.merge(uniformNames_);
    translation.extensions.assign(library.extensions().begin(), library.extensions().end());
    MappedSource& code = translation.code;
    code.file = program_.file;
    if (!library.definitions().empty())
        code.append(std::string(trim(library.definitions())) + "\n\n");
    code.append(types.declarations());
    code.append(declared.code);
    code.append(globals_);
    if (!globals_.text.empty())
        code.append("");
    code.append(words.definitions());
    code.append(functions_);
    code.append(entry);
    return translation;
}

} // namespace gpulab::hlsl::emit
