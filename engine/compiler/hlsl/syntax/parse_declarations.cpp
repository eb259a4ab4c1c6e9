#include "compiler/hlsl/syntax/grammar.h"
#include "compiler/hlsl/syntax/literals.h"

namespace gpulab::hlsl {

using DeclarationKind = ast::Declaration::Kind;

ast::Attributes Parser::attributes() {
    ast::Attributes list;
    while (peek().is("[")) {
        const Token& opening = take();
        const bool doubled = accept("[");
        do {
            ast::Attribute& attribute = list.emplace_back();
            attribute.where = peek().where();
            attribute.name = identifier("an attribute's name").text;
            while (accept("::"))
                attribute.name += fmt::format("::{}", identifier("an attribute's name").text);
            if (peek().is("("))
                arguments(attribute.arguments);
        } while (accept(","));
        close("]", opening);
        if (doubled)
            close("]", opening);
    }
    return list;
}

void Parser::declaration(Declarations& list, DeclaredIn declaredIn, ast::Attributes attributes) {
    const Level level(*this, statementDepth_, "declarations");
    if (accept(";") || (declaredIn == DeclaredIn::Namespace && skipsStateObject()))
        return;
    ast::Declaration head{.where = peek().where(), .attributes = std::move(attributes)};
    const Token& first = peek();
    if (declaredIn == DeclaredIn::Function && isOneOf(first.text, {"template", "namespace", "cbuffer"}))
        failKernel(first.where(),
                   fmt::format("a {} cannot stand inside a function; is a '}}' missing above?", first.text));
    if (isOneOf(first.text, {"interface", "union"}) && isName(peek(1)) &&
        (peek(2).is("{") || peek(2).is(":")))
        failKernel(first.where(), fmt::format("'{}' is not supported; use a struct", first.text));
    if (first.is("layout") && peek(1).is("("))
        failKernel(first.where(), "layout(...) belongs to GLSL, but this file is read as HLSL");
    if (accept("template")) {
        if (!peek().is("<")) {
            // Templates are instantiated where they are used, so an explicit instantiation adds nothing.
            Declarations ignored;
            return typedDeclaration(ignored, declaredIn, std::move(head));
        }
        names_.enter();
        templateHead(head);
    }
    const bool isTemplate = head.isTemplate;
    if (peek().is("using"))
        usingDeclaration(list.emplace_back(std::move(head)));
    else if (first.is("namespace"))
        nameSpace(list.emplace_back(std::move(head)));
    else if (first.is("cbuffer") || first.is("tbuffer"))
        constantBuffer(list.emplace_back(std::move(head)));
    else if (first.is("static_assert") || first.is("_Static_assert"))
        staticAssert(list.emplace_back(std::move(head)));
    else
        typedDeclaration(list, declaredIn, std::move(head));
    if (isTemplate)
        names_.leave();
}

void Parser::templateHead(ast::Declaration& head) {
    head.isTemplate = true;
    const Token& opening = take();
    while (!peek().is(">")) {
        ast::TemplateParameter& parameter = head.templateParameters.emplace_back();
        if (peek().is("template"))
            failKernel(peek().where(), "a template as a template's parameter is not supported");
        if ((peek().is("typename") || peek().is("class")) && !peek(2).is("::") && !peek(2).is("<"))
            take();
        else
            parameter.type = typeName();
        if (peek().is("..."))
            failKernel(peek().where(), "HLSL has no variadic templates");
        parameter.where = peek().where();
        if (isName(peek())) {
            parameter.name = peek().text;
            names_.declare(take().text, parameter.type ? Meaning::Value : Meaning::Type);
        }
        if (accept("="))
            parameter.fallback = parameter.type ? templateArgument() : typeExpression();
        if (!accept(","))
            break;
    }
    closeAngle(opening);
    if (peek().is("template"))
        failKernel(peek().where(), "a template's member template must be defined inside its struct");
    for (ast::Attribute& attribute : attributes())
        head.attributes.push_back(std::move(attribute));
}

void Parser::typedDeclaration(Declarations& list, DeclaredIn declaredIn, ast::Declaration head) {
    ast::TypeName prefix{.rowMajorByDefault = peek().rowMajor};
    qualifiers(prefix);
    const bool isTypedef = accept("typedef");
    qualifiers(prefix);
    if (startsTypeDefinition()) {
        ast::Declaration& definition = list.emplace_back(std::move(head));
        if (peek().is("enum"))
            enumeration(definition);
        else
            structure(definition);
        const bool declaresMore =
            isName(peek()) && (isOneOf(peek(1).text, {";", ",", "[", "=", ":"}) && !definition.isTemplate);
        if (!declaresMore && !isTypedef)
            return expect(";", definition.kind == DeclarationKind::Enum ? "after the enum's '}'"
                                                                        : "after the struct's '}'");
        prefix.name = definition.name;
        head = {.type = std::move(prefix)};
    } else {
        if (declaredIn != DeclaredIn::Function && isName(peek()) && peek(1).is("("))
            failKernel(peek().where(),
                       declaredIn == DeclaredIn::Struct && isType(names_.find(peek().text))
                           ? "HLSL has no constructors; write a static method that returns the struct"
                           : fmt::format("expected a type before '{}'; a function needs a result type, and a "
                                         "call must stand inside a function",
                                         peek().text));
        head.type = typeName();
        head.type.qualifiers.insert(head.type.qualifiers.begin(), prefix.qualifiers.begin(),
                                    prefix.qualifiers.end());
    }
    head.where = peek().where();
    if (!isTypedef && startsFunction()) {
        if (declaredIn == DeclaredIn::Function)
            failKernel(peek().where(),
                       fmt::format("a function cannot be declared inside another; is a '}}' missing "
                                   "above, or an '=' after '{}'?",
                                   peek().text));
        return function(list.emplace_back(std::move(head)));
    }
    if (head.isTemplate && !peek(1).is("::") && !peek(1).is("<"))
        failKernel(head.where, "only a function, a struct or a 'using' can be a template");
    head.kind = isTypedef ? DeclarationKind::Typedef : DeclarationKind::Variables;
    do
        head.declarators.push_back(declarator(true, isTypedef ? Meaning::Type : Meaning::Value, declaredIn));
    while (accept(","));
    if (peek().is("::") || (head.isTemplate && peek().is("<")))
        failKernel(head.where,
                   "defining a static member outside its struct is not supported; give it its value inside");
    if (declaredIn == DeclaredIn::Namespace && peek().is("{") &&
        toLower(head.type.name.last()).starts_with("sampler")) {
        warnings_.push_back(
            {Severity::Warning, peek().where(), "a sampler's settings in braces are ignored, as in DXC"});
        skipBracketed("}");
    }
    if (!accept(";"))
        expect(";", fmt::format("after the declaration of '{}'", head.declarators.back().name));
    list.push_back(std::move(head));
}

bool Parser::startsFunction() const {
    if (peek().is("operator"))
        return true;
    const auto found = skimName(at_, true);
    return found && (token(found->end).is("(") || token(found->end + 1).is("operator"));
}

void Parser::function(ast::Declaration& result) {
    result.kind = DeclarationKind::Function;
    const Token& first = peek();
    result.name = name(true);
    const std::size_t parts = result.name.parts.size();
    if (parts == 1)
        names_.declare(first.text, result.isTemplate ? Meaning::FunctionTemplate : Meaning::Value,
                       result.isTemplate ? 1 : 0);
    names_.enter(parts > 1 ? std::string_view(result.name.parts[parts - 2].name) : std::string_view());
    names_.enter();
    const Token& opening = peek();
    expect("(", "after the function's name");
    if (peek().is("void") && peek(1).is(")"))
        take();
    if (!peek().is(")"))
        do
            result.parameters.push_back(parameter());
        while (accept(","));
    if (peek().isIdentifier() || peek().is("["))
        expect(",", "or ')' after this parameter");
    close(")", opening);
    if (peek().is("["))
        failKernel(peek().where(), "a function that returns an array needs a typedef for its result");
    result.constMethod = accept("const");
    ast::Declarator semantic;
    annotations(semantic, DeclaredIn::Function);
    if (peek().is("{"))
        result.body = block();
    else
        expect(";", "or '{' after the function's parameters");
    names_.leave();
    names_.leave();
}

ast::Parameter Parser::parameter() {
    ast::Parameter result{.attributes = attributes()};
    // An attribute may also follow qualifiers, as in `globallycoherent [MaxRecords(4)] ...`.
    ast::TypeName prefix;
    qualifiers(prefix);
    for (ast::Attribute& attribute : attributes())
        result.attributes.push_back(std::move(attribute));
    result.type = typeName();
    result.type.qualifiers.insert(result.type.qualifiers.begin(), prefix.qualifiers.begin(),
                                  prefix.qualifiers.end());
    result.declarator =
        declarator(!isOneOf(peek().text, {",", ")", "=", "[", ":"}), Meaning::Value, DeclaredIn::Function);
    return result;
}

ast::Declarator Parser::declarator(bool needsName, Meaning meaning, DeclaredIn declaredIn) {
    ast::Declarator result{.where = peek().where()};
    std::string_view word;
    if (needsName)
        result.name = word = identifier("a name").text;
    result.dimensions = dimensions();
    annotations(result, declaredIn);
    // Effect annotations, such as `<string label = "Size";>`, mean nothing to a compiler.
    if (peek().is("<") && isName(peek(1)) && isName(peek(2))) {
        skipBracketed(">");
        annotations(result, declaredIn);
    }
    if (accept("="))
        result.initial = initialiser();
    if (needsName)
        names_.declare(word, meaning);
    return result;
}

/// A lone name is left to the checker. A `<` after one opens effect annotations.
bool Parser::startsBitWidth() const {
    return !peek().isIdentifier() || peek().is("sizeof") || peek(1).is("::") ||
           (binaryPrecedence(peek(1)) > 0 && !peek(1).is("<"));
}

void Parser::annotations(ast::Declarator& declarator, DeclaredIn declaredIn) {
    while (accept(":")) {
        if (peek().is("register") && peek(1).is("(")) {
            take();
            skipBracketed(")");
        } else if (peek().is("packoffset")) {
            declarator.packOffset = packOffset();
        } else if (startsBitWidth()) {
            if (declaredIn != DeclaredIn::Struct)
                failKernel(peek().where(), "expected a semantic or register(...) after ':'");
            declarator.bitWidth = binary(1);
        } else {
            declarator.semanticAsWritten = take().text;
            declarator.semantic = toLower(declarator.semanticAsWritten);
            // Ray payloads have `: read(caller) : write(miss)`.
            if (peek().is("(") && isOneOf(declarator.semantic, {"read", "write"}))
                skipBracketed(")");
        }
    }
}

std::size_t Parser::packOffset() {
    take();
    const Token& opening = peek();
    expect("(", "after 'packoffset'");
    const Token& slot = take();
    const bool wellFormed = slot.text.size() > 1 && slot.text.size() < 7 && (slot.text[0] | 0x20) == 'c' &&
                            std::all_of(slot.text.begin() + 1, slot.text.end(), isDigit);
    std::size_t component = 0;
    if (accept(".")) {
        const std::string_view letter = take().text;
        component = letter.size() == 1 ? std::string_view("xyzwrgba").find(letter) : std::string_view::npos;
    }
    if (!wellFormed || component == std::string_view::npos)
        failKernel(slot.where(),
                   "packoffset takes a register and perhaps a component, as in packoffset(c2.y)");
    close(")", opening);
    return std::stoul(std::string(slot.text.substr(1))) * 16 + component % 4 * 4;
}

} // namespace gpulab::hlsl
