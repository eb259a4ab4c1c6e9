#include "compiler/hlsl/syntax/grammar.h"
#include "compiler/hlsl/syntax/literals.h"

namespace gpulab::hlsl {
namespace {

using DeclarationKind = ast::Declaration::Kind;

ast::Name plainName(const Token& at, std::string name) {
    ast::Name result{.where = at.where()};
    result.parts.push_back({std::move(name)});
    return result;
}

bool isAccess(const Token& token) {
    return isOneOf(token.text, {"public", "private", "protected"});
}

} // namespace

void Parser::members(Declarations& list, DeclaredIn declaredIn) {
    const Token& opening = peek();
    expect("{", "after the name");
    while (!closesBrace(opening)) {
        if (declaredIn == DeclaredIn::Struct && isAccess(peek()) && peek(1).is(":"))
            at_ += 2;
        else
            declaration(list, declaredIn, attributes());
    }
}

/// As opposed to `struct Light light;`, which only uses the type.
bool Parser::startsTypeDefinition() const {
    if (!isOneOf(peek().text, {"struct", "class", "enum"}))
        return false;
    const auto found = skimName(at_ + 1, true);
    return !found || !isName(token(found->end)) || token(found->end).startsLine;
}

void Parser::structure(ast::Declaration& head) {
    const Token& keyword = take();
    head.kind = DeclarationKind::Struct;
    for (ast::Attribute& attribute : attributes())
        head.attributes.push_back(std::move(attribute));
    const Token& word = peek();
    if (word.is("{") || word.is(":")) {
        head.name = plainName(keyword, fmt::format("(unnamed struct {})", ++unnamedTypes_));
    } else {
        if (!isName(word))
            identifier("the struct's name");
        names_.declare(word.text, head.isTemplate ? Meaning::TypeTemplate : Meaning::Type,
                       head.isTemplate ? 1 : 0);
        head.name = name(true);
    }
    head.where = head.name.where;
    head.defined = !peek().is(";");
    if (!head.defined)
        return;
    if (accept(":")) {
        at_ += isAccess(peek()) ? 1 : 0;
        head.base = typeName();
        if (peek().is(","))
            failKernel(peek().where(), "a struct can have only one base");
    }
    names_.enter(word.text);
    members(head.members, DeclaredIn::Struct);
    names_.leave();
}

void Parser::enumeration(ast::Declaration& head) {
    const Token& keyword = take();
    head.kind = DeclarationKind::Enum;
    head.scoped = accept("class") || accept("struct");
    const Token& word = peek();
    if (word.is("{") || word.is(":")) {
        head.name = plainName(keyword, fmt::format("(unnamed enum {})", ++unnamedTypes_));
    } else {
        head.name = plainName(word, std::string(identifier("the enum's name").text));
        names_.declare(word.text, Meaning::Type);
    }
    head.where = head.name.where;
    if (accept(":"))
        head.base = typeName();
    head.defined = !peek().is(";");
    if (!head.defined)
        return;
    const Token& opening = peek();
    expect("{", "after the enum's name");
    names_.enter(word.text);
    while (!peek().is("}")) {
        const Token& enumerator = identifier("an enumerator's name");
        head.declarators.push_back({std::string(enumerator.text), enumerator.where()});
        if (accept("="))
            head.declarators.back().initial = assignment();
        names_.declare(enumerator.text, Meaning::Value);
        if (!head.scoped)
            names_.declare(enumerator.text, Meaning::Value, 1);
        if (peek().isIdentifier() || peek().is(";"))
            expect(",", "between enumerators");
        if (!accept(","))
            break;
    }
    close("}", opening);
    names_.leave();
}

/// Starts at `namespace`, or at the `::` of `namespace a::b`.
void Parser::nameSpace(ast::Declaration& head) {
    const Level level(*this, statementDepth_, "declarations");
    take();
    head.kind = DeclarationKind::Namespace;
    const Token& word = peek();
    head.name = plainName(word, word.is("{") ? "" : std::string(identifier("the namespace's name").text));
    head.where = head.name.where;
    if (peek().is("="))
        failKernel(peek().where(), "namespace aliases are not supported");
    names_.enter(word.text);
    if (peek().is("::"))
        nameSpace(head.members.emplace_back());
    else
        members(head.members, DeclaredIn::Namespace);
    names_.leave();
}

void Parser::constantBuffer(ast::Declaration& head) {
    take();
    head.kind = DeclarationKind::ConstantBuffer;
    const Token& word = identifier("the buffer's name");
    head.name = plainName(word, std::string(word.text));
    head.where = head.name.where;
    ast::Declarator binding;
    annotations(binding, DeclaredIn::Namespace);
    members(head.members, DeclaredIn::Namespace);
}

void Parser::usingDeclaration(ast::Declaration& head) {
    take();
    head.where = peek().where();
    if (peek(1).is("=")) {
        const Token& word = identifier("a name");
        take();
        head.kind = DeclarationKind::Typedef;
        head.type = typeName();
        head.declarators.push_back({std::string(word.text), word.where(), dimensions()});
        names_.declare(word.text, head.isTemplate ? Meaning::TypeTemplate : Meaning::Type,
                       head.isTemplate ? 1 : 0);
    } else {
        head.kind = accept("namespace") ? DeclarationKind::UsingNamespace : DeclarationKind::Using;
        const auto found = skimName(at_, true);
        head.name = name(true);
        if (found && head.kind == DeclarationKind::Using)
            names_.declare(token(at_ - 1).text, found->meaning);
    }
    expect(";", "after this 'using'");
}

void Parser::staticAssert(ast::Declaration& head) {
    take();
    head.kind = DeclarationKind::StaticAssert;
    const Token& opening = peek();
    expect("(", "after 'static_assert'");
    ast::Declarator& assertion = head.declarators.emplace_back();
    assertion.where = head.where;
    assertion.initial = assignment();
    if (accept(","))
        while (peek().kind == Token::Kind::String)
            assertion.name += readLiteral(take()).text;
    close(")", opening);
    expect(";", "after the assertion");
}

/// Root signatures and their kin describe a Direct3D pipeline; gpulab binds by name.
bool Parser::skipsStateObject() {
    const bool isState = isOneOf(
        peek().text, {"GlobalRootSignature", "LocalRootSignature", "StateObjectConfig",
                      "SubobjectToExportsAssociation", "RaytracingShaderConfig", "RaytracingPipelineConfig",
                      "RaytracingPipelineConfig1", "TriangleHitGroup", "ProceduralPrimitiveHitGroup"});
    if (!isState || isType(names_.find(peek().text)))
        return false;
    take();
    declarator(true, Meaning::Value, DeclaredIn::Namespace);
    expect(";", "after this state object");
    return true;
}

} // namespace gpulab::hlsl
