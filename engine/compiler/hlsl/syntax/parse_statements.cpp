#include "compiler/hlsl/syntax/grammar.h"

namespace gpulab::hlsl {

using StatementKind = ast::Statement::Kind;

ast::Statement Parser::statement() {
    const Level level(*this, statementDepth_, "statements (each 'else if' counts as one)");
    attributes();
    const Token& first = peek();
    if (first.is("{"))
        return block();
    if (first.is("if") || first.is("switch"))
        return branch();
    if (first.is("for"))
        return forLoop();
    if (first.is("while") || first.is("do"))
        return whileLoop();
    if (isOneOf(first.text, {"return", "break", "continue", "discard"}))
        return jump();
    if (accept("case")) {
        ast::Statement label{.kind = StatementKind::Case, .where = first.where(), .value = assignment()};
        expect(":", "after the case's value");
        return label;
    }
    if (accept("default")) {
        expect(":", "after 'default'");
        return {.kind = StatementKind::Default, .where = first.where()};
    }
    if (first.is("else"))
        failKernel(first.where(),
                   "this 'else' has no 'if'; is there a ';' too many, or a pair of braces missing?");
    if (first.is("goto"))
        failKernel(first.where(), "HLSL has no goto");
    return simpleStatement();
}

ast::Statement Parser::simpleStatement() {
    ast::Statement result{.where = peek().where()};
    if (accept(";"))
        return result;
    if (startsDeclaration()) {
        result.kind = StatementKind::Declare;
        declaration(result.declarations, DeclaredIn::Function, {});
        return result;
    }
    result.kind = StatementKind::Evaluate;
    result.value = expression();
    expect(";", "after this statement");
    return result;
}

ast::Statement Parser::scopedStatement() {
    names_.enter();
    ast::Statement result = statement();
    names_.leave();
    return result;
}

ast::Statement Parser::block() {
    const Token& opening = take();
    ast::Statement result{.where = opening.where()};
    names_.enter();
    while (!closesBrace(opening))
        result.body.push_back(statement());
    names_.leave();
    return result;
}

ast::Expression Parser::condition(std::string_view keyword) {
    const Token& opening = peek();
    expect("(", fmt::format("after '{}'", keyword));
    if (startsDeclaration() && isName(peek(1)) && peek(2).is("="))
        failKernel(peek().where(), "a declaration inside a condition is not supported; put it before");
    ast::Expression value = expression();
    close(")", opening);
    return value;
}

ast::Statement Parser::branch() {
    const Token& keyword = take();
    ast::Statement result{.kind = keyword.is("if") ? StatementKind::If : StatementKind::Switch,
                          .where = keyword.where()};
    result.value = condition(keyword.text);
    if (result.kind == StatementKind::Switch) {
        if (!peek().is("{"))
            expect("{", "after the switch's value");
        result.body = block().body;
        return result;
    }
    if (peek().is(";") && peek().line == token(at_ - 1).line && peek().column == token(at_ - 1).end().column)
        warnings_.push_back({Severity::Warning, peek().where(), "this ';' is the whole body of the 'if'"});
    result.body.push_back(scopedStatement());
    if (accept("else"))
        result.body.push_back(scopedStatement());
    return result;
}

ast::Statement Parser::forLoop() {
    ast::Statement result{.kind = StatementKind::For, .where = take().where()};
    const Token& opening = peek();
    expect("(", "after 'for'");
    names_.enter();
    result.body.push_back(simpleStatement());
    if (!peek().is(";"))
        result.value = expression();
    expect(";", "after the loop's condition");
    if (!peek().is(")"))
        result.step = expression();
    close(")", opening);
    result.body.push_back(statement());
    names_.leave();
    return result;
}

ast::Statement Parser::whileLoop() {
    const Token& keyword = take();
    ast::Statement result{.kind = keyword.is("do") ? StatementKind::DoWhile : StatementKind::While,
                          .where = keyword.where()};
    if (result.kind == StatementKind::While)
        result.value = condition("while");
    result.body.push_back(scopedStatement());
    if (result.kind == StatementKind::DoWhile) {
        expect("while", "after the body of 'do'");
        result.value = condition("while");
        expect(";", "after the loop's condition");
    }
    return result;
}

ast::Statement Parser::jump() {
    const Token& keyword = take();
    ast::Statement result{.where = keyword.where()};
    result.kind = keyword.is("return")     ? StatementKind::Return
                  : keyword.is("break")    ? StatementKind::Break
                  : keyword.is("continue") ? StatementKind::Continue
                                           : StatementKind::Discard;
    if (result.kind == StatementKind::Return && !peek().is(";") && !peek().is("}"))
        result.value = expression();
    if (!accept(";"))
        expect(";", result.value ? "after the returned value" : fmt::format("after '{}'", keyword.text));
    return result;
}

} // namespace gpulab::hlsl
