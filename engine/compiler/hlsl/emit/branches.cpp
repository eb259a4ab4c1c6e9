#include "compiler/hlsl/emit/function_writer.h"

#include <utility>

// llvmpipe silently ignores conditions that are nested more than 80 deep. Each `else if` is one level, and so
// is each early return, since Mesa moves what follows it into an `else`. Long runs of either are therefore
// written side by side, with a flag.
namespace gpulab::hlsl::emit {
namespace {

using StatementKind = Statement::Kind;

constexpr std::size_t mostNested = 12;

/// The `if` of an `else if`, or null.
const Statement* elseIf(const Statement& choice) {
    if (choice.body.size() < 2)
        return nullptr;
    const Statement& other = choice.body[1];
    const Statement& only =
        other.kind == StatementKind::Block && other.body.size() == 1 ? other.body[0] : other;
    return only.kind == StatementKind::If ? &only : nullptr;
}

/// The `return` with which a branch ends, or null.
const Statement* finalReturn(const Statement& branch) {
    if (branch.kind == StatementKind::Block && !branch.body.empty())
        return finalReturn(branch.body.back());
    return branch.kind == StatementKind::Return ? &branch : nullptr;
}

bool isEarlyReturn(const Statement& statement) {
    return statement.kind == StatementKind::If && statement.body.size() == 1 &&
           finalReturn(statement.body[0]);
}

} // namespace

void FunctionWriter::ifStatement(const Statement& statement) {
    std::vector<const Statement*> rungs;
    for (const Statement* rung = &statement; rung; rung = elseIf(*rung))
        rungs.push_back(rung);
    if (rungs.size() > mostNested) {
        flatLadder(rungs);
        return;
    }
    const std::string condition = value(valueOf(statement));
    flush(statement.where);
    line(fmt::format("if ({}) {{", condition), statement.where);
    nested(statement.body[0]);
    const Statement* last = &statement;
    std::size_t opened = 0;
    while (const Statement* inner = elseIf(*last)) {
        last = inner;
        const std::string next = value(valueOf(*last));
        if (steps_.empty()) {
            line(fmt::format("}} else if ({}) {{", next), last->where);
        } else {
            line("} else {", last->where);
            ++opened;
            ++depth_;
            flush(last->where);
            line(fmt::format("if ({}) {{", next), last->where);
        }
        nested(last->body[0]);
    }
    if (last->body.size() > 1) {
        line("} else {", last->body[1].where);
        nested(last->body[1]);
    }
    line("}", last->where);
    for (; opened > 0; --opened) {
        --depth_;
        line("}", last->where);
    }
}

FunctionWriter::DeferredReturn FunctionWriter::deferReturns(const std::vector<const Statement*>& choices) {
    DeferredReturn deferred;
    for (const Statement* choice : choices) {
        const Statement* exit = finalReturn(choice->body[0]);
        if (!exit)
            continue;
        if (deferred.flag.empty())
            deferred = {temporary(types_.vector(Base::Bool), "false", "returned"),
                        hasValue(*result_) ? temporary(*result_, "", "result") : ""};
        deferred_[exit] = deferred;
    }
    flush(choices[0]->where);
    return deferred;
}

void FunctionWriter::returnIfDeferred(const DeferredReturn& deferred, const Location& where) {
    if (!deferred.flag.empty())
        step(deferred.result.empty() ? "return" : "return " + deferred.result, deferred.flag);
    flush(where);
}

void FunctionWriter::openUnless(const std::string& flag, const Statement& choice) {
    const std::string condition = enclose([&] { return value(valueOf(choice)); });
    flush(choice.where);
    line(fmt::format("if (!{} && {}) {{", flag, tight(condition)), choice.where);
}

void FunctionWriter::flatLadder(const std::vector<const Statement*>& rungs) {
    const std::string taken = temporary(types_.vector(Base::Bool), "false", "taken");
    const DeferredReturn deferred = deferReturns(rungs);
    for (const Statement* rung : rungs) {
        openUnless(taken, *rung);
        line(fmt::format("    {} = true;", taken), rung->where);
        nested(rung->body[0]);
        line("}", rung->where);
    }
    const Statement& last = *rungs.back();
    returnIfDeferred(deferred, last.where);
    if (last.body.size() == 1)
        return;
    // Where every rung returns, GLSL must see that the rest does not depend on a condition.
    const bool allReturn = std::all_of(rungs.begin(), rungs.end(),
                                       [](const Statement* rung) { return finalReturn(rung->body[0]); });
    line(allReturn ? "{" : fmt::format("if (!{}) {{", taken), last.body[1].where);
    nested(last.body[1]);
    line("}", last.body[1].where);
}

void FunctionWriter::sequence(const std::vector<Statement>& statements) {
    std::vector<const Statement*> exits;
    for (const Statement& next : statements)
        if (isEarlyReturn(next))
            exits.push_back(&next);
    DeferredReturn deferred;
    for (const Statement& next : statements) {
        if (exits.size() > mostNested && &next == exits.front())
            deferred = deferReturns(exits);
        if (deferred.flag.empty()) {
            statement(next);
            continue;
        }
        if (isEarlyReturn(next)) {
            openUnless(deferred.flag, next);
            nested(next.body[0]);
        } else {
            declareAhead(next);
            line(fmt::format("if (!{}) {{", deferred.flag), next.where);
            nested(next);
        }
        line("}", next.where);
        if (&next == exits.back())
            returnIfDeferred(std::exchange(deferred, {}), next.where);
    }
}

} // namespace gpulab::hlsl::emit
