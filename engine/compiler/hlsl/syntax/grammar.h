#pragma once

#include "compiler/hlsl/syntax/ast.h"
#include "compiler/hlsl/syntax/name_table.h"
#include "compiler/hlsl/syntax/token.h"

namespace gpulab::hlsl {

/// Recursive descent that looks ahead but never backs up. Each group of methods has a file of its own.
class Parser {
public:
    /// The last token is an End.
    Parser(TokenList tokens, Diagnostics& warnings);

    std::vector<ast::Declaration> file();

private:
    using Declarations = std::vector<ast::Declaration>;
    enum class DeclaredIn { Namespace, Struct, Function };

    /// Counts one level of recursion for as long as it lives.
    class Level {
    public:
        Level(Parser& parser, int& depth, std::string_view what);
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;
        ~Level() { --depth_; }

    private:
        int& depth_;
    };

    /// A name that lies ahead.
    struct Skimmed {
        std::size_t end = 0; ///< The token after it.
        Meaning meaning = Meaning::Unknown;
    };

    // parser.cpp
    const Token& token(std::size_t index) const { return tokens_[std::min(index, tokens_.size() - 1)]; }
    const Token& peek(std::size_t ahead = 0) const { return token(at_ + ahead); }
    const Token& take();
    bool accept(std::string_view spelling);
    /// `context` ends the message, as in "after the condition".
    void expect(std::string_view spelling, std::string_view context);
    void close(std::string_view spelling, const Token& opening);
    /// Takes the `}` if it is next.
    bool closesBrace(const Token& opening);
    const Token& identifier(std::string_view what);
    void skipBracketed(std::string_view closing);
    [[noreturn]] void failExpected(std::string_view what) const;
    static bool isName(const Token& token);

    // parse_names.cpp
    bool isQualifier(std::size_t index) const;
    std::optional<std::size_t> skimArguments(std::size_t index) const;
    std::optional<Skimmed> skimName(std::size_t index, bool asType) const;
    std::optional<Skimmed> skimType(std::size_t index) const;
    bool opensArguments(std::size_t index, Meaning meaning) const;
    bool startsDeclaration() const;
    /// In a type, `<` always opens arguments.
    ast::Name name(bool asType);
    ast::NamePart namePart(bool asType, Meaning meaning);
    std::string operatorName();
    ast::Expression templateArgument();
    void closeAngle(const Token& opening);
    void qualifiers(ast::TypeName& type);
    ast::TypeName typeName();
    ast::Expression typeExpression();
    std::vector<ast::Expression> dimensions();

    // parse_expressions.cpp
    ast::Expression expression();
    ast::Expression assignment();
    ast::Expression initialiser();
    ast::Expression binary(int weakest);
    ast::Expression unary();
    bool startsCast() const;
    ast::Expression sizeOf();
    ast::Expression postfix();
    ast::Expression primary();
    void arguments(std::vector<ast::Expression>& list);
    static void measure(ast::Expression& expression);

    // parse_statements.cpp
    ast::Statement statement();
    ast::Statement scopedStatement();
    ast::Statement block();
    ast::Statement simpleStatement();
    ast::Statement branch();
    ast::Statement forLoop();
    ast::Statement whileLoop();
    ast::Statement jump();
    ast::Expression condition(std::string_view keyword);

    // parse_declarations.cpp
    void declaration(Declarations& list, DeclaredIn declaredIn, ast::Attributes attributes);
    void typedDeclaration(Declarations& list, DeclaredIn declaredIn, ast::Declaration head);
    ast::Attributes attributes();
    void templateHead(ast::Declaration& head);
    bool startsFunction() const;
    void function(ast::Declaration& result);
    ast::Parameter parameter();
    ast::Declarator declarator(bool needsName, Meaning meaning, DeclaredIn declaredIn);
    bool startsBitWidth() const;
    void annotations(ast::Declarator& declarator, DeclaredIn declaredIn);
    std::size_t packOffset();

    // parse_scopes.cpp
    void members(Declarations& list, DeclaredIn declaredIn);
    bool startsTypeDefinition() const;
    void structure(ast::Declaration& head);
    void enumeration(ast::Declaration& head);
    void nameSpace(ast::Declaration& head);
    void constantBuffer(ast::Declaration& head);
    void usingDeclaration(ast::Declaration& head);
    void staticAssert(ast::Declaration& head);
    bool skipsStateObject();

    TokenList tokens_;
    Diagnostics& warnings_;
    NameTable names_;
    std::size_t at_ = 0;
    int expressionDepth_ = 0;
    int statementDepth_ = 0;
    int unnamedTypes_ = 0;
    bool inTemplateArguments_ = false; ///< So `>` is no operator.
};

} // namespace gpulab::hlsl
