#include "compiler/hlsl/syntax/parser.h"
#include "compiler/source/preprocess/preprocessor.h"
#include "support/expect_error.h"
#include "support/temp_folder.h"

namespace gpulab::hlsl {
namespace {

using pp::TextStore;
using pp::Token;
using pp::TokenList;
using test::errorOf;
using test::says;

std::string tokensOf(const std::string& path, Sources& sources, const Defines& defines = {}) {
    TextStore store;
    Names words;
    for (const Token& token : pp::preprocess(path, sources, dialectOf(defines), store).tokens)
        if (token.kind != Token::Kind::End)
            words.emplace_back(token.text);
    return join(words, " ");
}

std::string expanded(const std::string& text, const Defines& defines = {}) {
    Sources sources("/lesson", false, {{"/lesson/a.hlsl", text}});
    return tokensOf("/lesson/a.hlsl", sources, defines);
}

std::string mistake(const std::string& text) {
    return errorOf([&] { expanded(text); });
}

TEST(HlslPreprocessor, SplitsTokens) {
    EXPECT_EQ(expanded("a>>=b+++c::d/**/e...// f"), "a >>= b ++ + c :: d e ...");
    EXPECT_EQ(expanded("1.xx 1..x 2.5f.rr 1e-3-1 0xe+1 1.#INF .5"),
              "1 . xx 1. . x 2.5f . rr 1e-3 - 1 0xe + 1 1.#INF .5");
    EXPECT_EQ(expanded("ab\\\ncd // e \\\n f\n\"//\\\"\" '\\''"), "abcd \"//\\\"\" '\\''");
}

TEST(HlslPreprocessor, ExpandsMacrosByTheRulesOfC) {
    const std::pair<const char*, const char*> cases[] = {
        {"#define A B\n#define B A\nA B", "A B"},
        {"#define F(x) [x]\nF F((1,2)) F\n(F(3))", "F [ ( 1 , 2 ) ] [ [ 3 ] ]"},
        {"#define F (x)\nF(1)", "( x ) ( 1 )"},
        {"#define Cursor(...) Cursor::make(__VA_ARGS__)\n#define ID(x) x\nCursor c=ID(Cursor(1,2));Cursor()",
         "Cursor c = Cursor :: make ( 1 , 2 ) ; Cursor :: make ( )"},
        {"#define N 4\n#define S(x) #x\n#define T(x) S(x)\nS(N) T(N) S( a  +\"\\n\" ) S()",
         R"("N" "4" "a +\"\\n\"" "")"},
        {"#define J(a,b,c) a##b##c\n#define N 1\nJ(x,,z) J(,,) J(,,N) J(N,2,) J(p q,r s,t) J(<,<,=)",
         "xz 1 N2 p qr st <<="},
        {"#define L(f,...) g(f,##__VA_ARGS__)\nL(1) L(1,2,3)", "g ( 1 ) g ( 1 , 2 , 3 )"},
        {"#define G(x) x+1\n#define PICK() G\nPICK()(2)", "2 + 1"},
        {"#define SELF a SELF\n#define ID(x) x\nID(ID(SELF))", "a SELF"},
        {"#define THIRD(a,b,c,...) c\n#define COUNT(...) THIRD(__VA_ARGS__,2,1)\nCOUNT(x) COUNT(x,y)", "1 2"},
        {"#define F(a,b) b a\nF(1,\n#if 0\n2\n#else\n3\n#endif\n)", "3 1"},
        {"#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1 A 2"},
        {"#define TWICE(x) x x\nTWICE(__COUNTER__) __COUNTER__ __LINE__\n#line 40 \"b\"\n__LINE__ __FILE__",
         "0 0 1 2 40 \"b\""},
    };
    for (const auto& [text, wanted] : cases)
        EXPECT_EQ(expanded(text), wanted) << text;
    EXPECT_EQ(expanded("SIZE __HLSL_VERSION", {{"SIZE", "8u"}}), "8u 2021");
}

TEST(HlslPreprocessor, EvaluatesConditions) {
    for (const std::string condition :
         {"1 + 2 * 3 == 7", "-7 / 2 == -3 && -7 % 2 == -1", "-1 < 0", "-1 > 0u", "(1 << 40) >> 38 == 4",
          "-8 >> 1 == -4", "defined ONE && defined(ONE) && !defined TWO", "HAS_ONE", "UNKNOWN == 0",
          "1 || 1 / 0", "0 ? 1 / 0 : 2", "true && !false", "'a' == 97", "010 == 8 && 0x10 == 16",
          "(6 & 3 | 8 ^ 1) == 11", "~0 == -1", "__has_include(\"a.hlsl\") && !__has_include(<none.h>)",
          "__SHADER_TARGET_MAJOR >= 6"}) {
        const std::string start = "#define ONE 1\n#define HAS_ONE defined(ONE)\n#if ";
        EXPECT_EQ(expanded(start + condition + "\nyes\n#else\nno\n#endif"), "yes") << condition;
        EXPECT_EQ(expanded(fmt::format("{}!({})\nyes\n#else\nno\n#endif", start, condition)), "no")
            << condition;
    }
    EXPECT_EQ(
        expanded("#if 0\nit's @\n#if (\n#else\na\n#endif\n#bad\n#elif 1\nb\n#elif 1/0\nc\n#else\nd\n#endif"),
        "b");
}

TEST(HlslPreprocessor, LocatesTokensWhereTheyWereWrittenOrUsed) {
    Sources sources("/l", false,
                    {{"/l/a.hlsl", "#define F(x) \\\n  body x\n/*\n*/ F(\n    given) \\\n last"}});
    TextStore store;
    const TokenList tokens = pp::preprocess("/l/a.hlsl", sources, dialectOf({}), store).tokens;
    ASSERT_EQ(tokens.size(), 4u);
    EXPECT_EQ(tokens[0].where(), (Location{"/l/a.hlsl", 4, 4}));
    EXPECT_EQ(tokens[1].where(), (Location{"/l/a.hlsl", 5, 5}));
    EXPECT_EQ(tokens[2].where(), (Location{"/l/a.hlsl", 6, 2}));
}

TEST(HlslPreprocessor, FindsIncludes) {
    const test::TempFolder folder;
    folder.write("tutorials/Top.h", "#pragma once\ntop");
    folder.write("tutorials/x/Above.h", "above");
    folder.write("tutorials/x/y/Beside.h", "beside");
    folder.write("tutorials/x/y/solution/Beside.h", "solved");
    folder.write("tutorials/x/y/Sub/Inner.h", "#include \"Beside.h\"\n#include <Top.h>");
    const std::string path = folder.write(
        "tutorials/x/y/a.hlsl",
        "#include \"Top.h\"\n#define NAME \"above.H\"\n#include NAME\n#include \"sub\\Inner.h\"");
    Sources starter(folder.path("tutorials/x/y"), false);
    EXPECT_EQ(tokensOf(path, starter), "top above beside");
    EXPECT_THAT(starter.watched(), testing::Contains(folder.path("tutorials/x/y/Top.h")));
    Sources solved(folder.path("tutorials/x/y"), true);
    EXPECT_EQ(tokensOf(path, solved), "top above solved");
    EXPECT_THAT(expanded("#include \"Common.h\""), testing::HasSubstr("RenderTarget"));
}

TEST(HlslPreprocessor, NamesMistakes) {
    const std::pair<const char*, const char*> cases[] = {
        {"\n#include \"none.h\"", "cannot find the include 'none.h'"},
        {"\n#include none", "file name in quotes"},
        {"\n#include \"a.hlsl\"", "includes itself"},
        {"\n#if 1", "has no #endif"},
        {"\n#else", "has no #if"},
        {"\n#if\n#endif", "expected a value"},
        {"\n#if 1 / 0\n#endif", "divides by zero"},
        {"\n#if 1.5\n#endif", "an integer"},
        {"\n#error it's too big", "it's too big"},
        {"\n#defin A", "define"},
        {"\n#define", "macro's name"},
        {"\n#define F(a, a)", "only one 'a'"},
        {"\n#define F(a) #b", "followed by a parameter"},
        {"#define F(a, b)\nF(1)", "takes 2 arguments, not 1"},
        {"#define F(a)\nF(1", "lack their ')'"},
        {"#define F(a) a##+\nF(x)", "cannot join"},
        {"\n/* open", "never ends"},
        {"\n#version 450", "GLSL"},
    };
    for (const auto& [text, cause] : cases)
        EXPECT_THAT(mistake(text), says("a.hlsl:2", cause)) << text;
}

TEST(HlslPreprocessor, RefusesRunawayExpansion) {
    std::string doubling = "#define M0 x\n";
    std::string calls;
    for (int i = 1; i <= 40; ++i)
        doubling += fmt::format("#define M{} M{} M{}\n", i, i - 1, i - 1);
    for (int i = 0; i < 300; ++i)
        calls += "F(";
    calls += "x" + std::string(300, ')');
    EXPECT_THAT(mistake(doubling + "M40"), says("a.hlsl:42", "macros expand to more than"));
    EXPECT_THAT(mistake("#define F(x) x\n" + calls), says("a.hlsl:2", "nested more than"));
    EXPECT_THAT(mistake("#if " + std::string(9999, '(')), says("a.hlsl:1", "nested more than"));
}

} // namespace
} // namespace gpulab::hlsl
