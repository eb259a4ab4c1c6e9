#include "compiler/hlsl/emit/function_writer.h"

namespace gpulab::hlsl::emit {
namespace {

using StatementKind = Statement::Kind;

} // namespace

const Expression& valueOf(const Statement& statement) {
    if (!statement.value)
        failKernel(statement.where, "this statement needs a value");
    return *statement.value;
}

MappedSource FunctionWriter::write(const Function& function, const ResourceArguments& arguments,
                                   const std::string& name) {
    result_ = function.result;
    Names parameters;
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
        const Variable& parameter = *function.parameters[i];
        if (arguments[i])
            resources_[&parameter] = arguments[i];
        else if (hasValue(*parameter.type))
            parameters.push_back((!parameter.out ? ""
                                  : parameter.in ? "inout "
                                                 : "out ") +
                                 declaration(parameter, ""));
    }
    const std::string result =
        hasValue(*function.result) ? types_.name(*function.result, function.where) : "void";
    depth_ = 0;
    line(fmt::format("{} {} {{", result, callText(name, parameters)), function.where);
    nested(function.body);
    line("}", code_.origins.back());
    code_.append("");
    return std::move(code_);
}

MappedSource FunctionWriter::writeInitialiser(const Variable& variable, const std::string& name) {
    code_.append(fmt::format("void {}() {{", name), variable.where);
    if (variable.initial)
        step(fmt::format("{} = {}", unit_.global(variable), value(*variable.initial)));
    flush(variable.where);
    code_.append("}", variable.where);
    code_.append("");
    return std::move(code_);
}

void FunctionWriter::line(const std::string& text, const Location& where) {
    code_.append(std::string(depth_ * 4, ' ') + text, where);
}

void FunctionWriter::flush(const Location& where) {
    for (const Step& next : steps_)
        if (!next.temporary.empty())
            line(fmt::format("{} {}{}{};", next.typeName, next.temporary, next.text.empty() ? "" : " = ",
                             next.text),
                 where);
        else
            line(next.guard.empty() ? next.text + ";" : fmt::format("if ({}) {};", next.guard, next.text),
                 where);
    steps_.clear();
}

std::string FunctionWriter::declareLocal(const Variable& variable) {
    std::string& name = locals_[&variable];
    name = unit_.names.local(variable.name == "this" ? "self" : variable.name, [&](const std::string& taken) {
        return temporaries_.contains(taken) || takenInScope_.contains(taken);
    });
    inScope_.push_back(name);
    takenInScope_.insert(name);
    return name;
}

void FunctionWriter::leaveScope(std::size_t outer) {
    for (; inScope_.size() > outer; inScope_.pop_back())
        takenInScope_.erase(inScope_.back());
}

std::string FunctionWriter::declaration(const Variable& variable, const std::string& initial) {
    const std::string typeName = types_.name(*variable.type, variable.where);
    return fmt::format("{}{} {}{}{}", variable.precise ? "precise " : "", typeName, declareLocal(variable),
                       initial.empty() ? "" : " = ", initial);
}

void FunctionWriter::declare(const Variable& variable, const Location& where) {
    if (variable.storage != Variable::Storage::Local)
        return;
    if (!hasValue(*variable.type)) {
        if (variable.initial)
            discard(*variable.initial);
        return;
    }
    if (variable.type->isResource() && variable.initial && !unit_.flow.isAssigned(variable) &&
        !locals_.contains(&variable) && unit_.flow.candidates(*variable.initial, resources_).size() == 1) {
        resources_[&variable] = &resource(*variable.initial);
        return;
    }
    const Type* innermost = variable.type;
    while (innermost->kind == Type::Kind::Array)
        innermost = innermost->element;
    types_.name(*variable.type, variable.where);
    // Handles start as null.
    const std::string initial = variable.initial                        ? value(*variable.initial)
                                : innermost->kind == Type::Kind::Object ? types_.constant(*variable.type)
                                                                        : "";
    flush(where);
    // A variable that was declared ahead is only assigned here.
    if (const auto hoisted = locals_.find(&variable); hoisted == locals_.end())
        line(declaration(variable, initial) + ";", where);
    else if (!initial.empty())
        line(fmt::format("{} = {};", hoisted->second, initial), where);
}

void FunctionWriter::declareAhead(const Statement& statement) {
    if (statement.kind == StatementKind::Declare && hasValue(*statement.variable->type))
        line(declaration(*statement.variable, "") + ";", statement.where);
}

void FunctionWriter::nested(const Statement& body) {
    const std::size_t outer = inScope_.size();
    ++depth_;
    if (body.kind != StatementKind::Block)
        statement(body);
    else
        sequence(body.body);
    --depth_;
    leaveScope(outer);
}

void FunctionWriter::block(const Statement& block) {
    const std::vector<Statement>& body = block.body;
    if (body.size() == 2 && body[0].kind == StatementKind::Declare && body[1].kind == StatementKind::Loop &&
        body[0].variable->storage == Variable::Storage::Local && body[0].variable->type->isNumeric()) {
        loop(body[1], body[0].variable);
    } else if (!body.empty()) {
        line("{", block.where);
        nested(block);
        line("}", block.where);
    }
}

void FunctionWriter::loop(const Statement& loop, const Variable* counter) {
    const std::size_t outer = inScope_.size();
    const std::string first =
        counter ? declaration(*counter, counter->initial ? value(*counter->initial) : "") : "";
    const std::string condition = enclose([&] { return loop.value ? value(*loop.value) : "true"; });
    const std::string next = enclose([&] {
        if (loop.step)
            discard(*loop.step);
        return "";
    });
    flush(loop.where);
    line(first.empty() && next.empty() ? fmt::format("while ({}) {{", condition)
                                       : fmt::format("for ({}; {}; {}) {{", first, condition, next),
         loop.where);
    for (const Statement& body : loop.body)
        nested(body);
    line("}", loop.where);
    leaveScope(outer);
}

void FunctionWriter::doWhile(const Statement& loop) {
    const std::string condition = enclose([&] { return value(valueOf(loop)); });
    flush(loop.where);
    line("do {", loop.where);
    for (const Statement& body : loop.body)
        nested(body);
    line(fmt::format("}} while ({});", condition), valueOf(loop).where);
}

void FunctionWriter::returnStatement(const Statement& statement) {
    std::string text;
    if (statement.value && hasValue(*statement.value->type))
        text = value(*statement.value);

    else if (statement.value)
        discard(*statement.value);
    if (const auto found = deferred_.find(&statement); found != deferred_.end()) {
        if (!text.empty())
            step(fmt::format("{} = {}", found->second.result, text));
        step(found->second.flag + " = true");
    } else {
        step(text.empty() ? "return" : "return " + text);
    }
}

void FunctionWriter::statement(const Statement& statement) {
    switch (statement.kind) {
    case StatementKind::Block: block(statement); break;
    case StatementKind::Declare: declare(*statement.variable, statement.where); break;
    case StatementKind::Evaluate: discard(valueOf(statement)); break;
    case StatementKind::If: ifStatement(statement); break;
    case StatementKind::Loop: loop(statement, nullptr); break;
    case StatementKind::DoWhile: doWhile(statement); break;
    case StatementKind::Switch: switchStatement(statement); break;
    case StatementKind::Case:
    case StatementKind::Default:
        failKernel(statement.where, "a label inside a nested statement of its switch is not supported");
    case StatementKind::Break: line("break;", statement.where); break;
    case StatementKind::Continue: line("continue;", statement.where); break;
    case StatementKind::Return: returnStatement(statement); break;
    }
    flush(statement.where);
}

} // namespace gpulab::hlsl::emit
