#include "compiler/hlsl/emit/resource_flow.h"

#include "compiler/hlsl/emit/effects.h"

namespace gpulab::hlsl::emit {
namespace {

using Kind = Expression::Kind;

void addLeaves(const Variable& global, std::set<const Variable*>& leaves) {
    if (global.type->isResource())
        leaves.insert(&global);
    for (const Variable* part : global.parts)
        addLeaves(*part, leaves);
}

/// The globals, or the parts of them, that a path such as `lights[i].map` leads to. None for any other
/// expression.
std::vector<const Variable*> globalsAt(const Expression& path) {
    if (path.kind == Kind::Variable && path.variable->storage == Variable::Storage::Resource)
        return {path.variable};
    std::vector<const Variable*> found;
    if (path.kind == Kind::Member || path.kind == Kind::Index)
        for (const Variable* whole : globalsAt(path.operands[0]))
            for (std::int64_t i = 0; i < std::ssize(whole->parts); ++i)
                if (path.kind == Kind::Member
                        ? i == path.indices[0]
                        : path.operands[1].kind != Kind::Constant || i == path.operands[1].value[0].integer)
                    found.push_back(whole->parts[i]);
    return found;
}

} // namespace

ResourceFlow::ResourceFlow(const Program& program, const Target& target) : target_(target) {
    while (std::exchange(hasGrown_, false)) {
        for (const Variable& variable : program.variables)
            if (variable.initial) {
                visit(*variable.initial);
                add(&variable, reach(*variable.initial, {}));
            }
        for (const Function& function : program.functions)
            visit(function.body, function);
    }
}

std::vector<const Variable*> ResourceFlow::candidates(const Expression& resource, const Known& known) const {
    const Set all = reach(resource, known);
    std::vector<const Variable*> found(all.begin(), all.end());
    std::erase_if(found, [&](const Variable* each) { return each->type != resource.type; });
    std::ranges::sort(found, {}, &Variable::number);
    if (found.size() < 2 || !found.back()->isOpen)
        return found;
    // An array of no given length has what the lesson gives it.
    constexpr std::size_t withoutLesson = 4;
    const auto isMissing = [&](const Variable* each) {
        return each->isOpen && !target_.hasResource(each->name);
    };
    if (std::ranges::all_of(found, isMissing))
        found.resize(std::min(found.size(), withoutLesson));
    else
        std::erase_if(found, isMissing);
    return found;
}

ResourceFlow::Set ResourceFlow::reach(const Expression& expression, const Known& known) const {
    Set found;
    if (!holdsResources(*expression.type))
        return found;
    for (const Variable* global : globalsAt(expression))
        addLeaves(*global, found);
    if (!found.empty())
        return found;
    if (known.contains(expression.variable))
        return {known.at(expression.variable)};
    if (expression.kind == Kind::Variable || expression.kind == Kind::Call) {
        const auto held =
            expression.variable ? held_.find(expression.variable) : held_.find(expression.function);
        return held == held_.end() ? found : held->second;
    }
    for (const Expression& operand : expression.operands)
        found.merge(reach(operand, known));
    return found;
}

void ResourceFlow::add(const void* holder, const Set& resources) {
    for (const Variable* resource : resources)
        hasGrown_ |= held_[holder].insert(resource).second;
}

void ResourceFlow::assign(const Expression& target, const Set& resources) {
    if (!holdsResources(*target.type))
        return;
    hasGrown_ |= assigned_.insert(rootOf(target).variable).second;
    add(rootOf(target).variable, resources);
}

void ResourceFlow::visit(const Expression& expression) {
    const std::vector<Expression>& operands = expression.operands;
    if (expression.kind == Kind::Assign)
        assign(operands[0], reach(operands[1], {}));
    for (std::size_t i = 0; i < operands.size(); ++i) {
        visit(operands[i]);
        if (expression.kind != Kind::Call)
            continue;
        const Variable* parameter = expression.function->parameters[i];
        add(parameter, reach(operands[i], {}));
        if (parameter->out && isAssigned(*parameter))
            assign(operands[i], Set(held_[parameter]));
    }
}

void ResourceFlow::visit(const Statement& statement, const Function& function) {
    for (const std::optional<Expression>* part : {&statement.value, &statement.step})
        if (*part)
            visit(**part);
    if (statement.kind == Statement::Kind::Return && statement.value)
        add(&function, reach(*statement.value, {}));
    for (const Statement& inner : statement.body)
        visit(inner, function);
}

} // namespace gpulab::hlsl::emit
