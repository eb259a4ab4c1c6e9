#include "compiler/hlsl/syntax/parser.h"
#include "support/expect_error.h"

#include <cmath>
#include <random>

namespace gpulab::hlsl {
namespace {

using test::errorOf;
using test::says;
using Declared = ast::Declaration::Kind;

ast::File parse(const std::string& text) {
    Sources sources("/lesson", false, {{"/lesson/a.hlsl", text}});
    return parseFile("/lesson/a.hlsl", sources, {});
}

std::string show(const ast::Expression& expression);

std::string showAll(const std::vector<ast::Expression>& list) {
    Names shown;
    for (const ast::Expression& item : list)
        shown.push_back(show(item));
    return join(shown, " ");
}

std::string showName(const ast::Name& name) {
    Names parts;
    for (const ast::NamePart& part : name.parts)
        parts.push_back(part.hasArguments ? fmt::format("{}<{}>", part.name, showAll(part.arguments))
                                          : part.name);
    return join(parts, "::");
}

/// In prefix form; a type is marked with `@`.
std::string show(const ast::Expression& expression) {
    using Kind = ast::Expression::Kind;
    const std::string name = showName(expression.type.name);
    const auto form = [&](const std::string& head) {
        return fmt::format("({} {})", head, showAll(expression.operands));
    };
    switch (expression.kind) {
    case Kind::Integer: return std::to_string(expression.integer);
    case Kind::Name: return showName(expression.type.name);
    case Kind::Type: return "@" + name;
    case Kind::Member: return form("." + name);
    case Kind::Cast: return form("@" + name);
    case Kind::Index: return form("[]");
    case Kind::Call: return form("call");
    case Kind::SizeOf: return form("sizeof");
    case Kind::Assign: return form(expression.text + "=");
    case Kind::Conditional: return form("?");
    case Kind::Comma: return form(",");
    default: return form(expression.text);
    }
}

ast::Expression expressionOf(const std::string& text) {
    const ast::File file = parse("struct S {}; struct Hidden {}; template<int N> struct Box {};"
                                 "template<typename T> T pick(T x); enum class E { S };"
                                 "void f(int a, int b, int c, int Hidden) { return " +
                                 text + "; }");
    return file.declarations.back().body.value().body.at(0).value.value();
}

TEST(HlslParser, GroupsExpressions) {
    const std::pair<const char*, const char*> cases[] = {
        {"a - b - c * 2", "(- (- a b) (* c 2))"},
        {"a || b && c | 1 ^ 2 & 3 == 4 < 5 << 6 + 7",
         "(|| a (&& b (| c (^ 1 (& 2 (== 3 (< 4 (<< 5 (+ 6 7)))))))))"},
        {"a = b >>= c ? 1 : a ? 2 : 3, 4", "(, (= a (>>= b (? c 1 (? a 2 3)))) 4)"},
        {"-a.x[1]++", "(- (x++ ([] (.x a) 1)))"},
        {"1.xx", "(.xx 1)"},
        {"(S)-a", "(@S (- a))"},
        {"(b)-a", "(- b a)"},
        {"(Hidden)-a", "(- Hidden a)"},
        {"(E::S)-a", "(- E::S a)"},
        {"(Misspelt)a", "(@Misspelt a)"},
        {"(const unsigned int)(a).x", "(@uint (.x a))"},
        {"(float2(a, b)).x", "(.x (call float2 a b))"},
        {"(int[2])a", "(@int a)"},
        {"g(a < b, c > (1))", "(call g (< a b) (> c 1))"},
        {"a < int(b) && c > (1)", "(&& (< a (call int b)) (> c 1))"},
        {"pick<vector<int, 2>>(a) >> 1", "(>> (call pick<@vector<@int 2>> a) 1)"},
        {"Box<(a > 1) + 2>::size", "Box<(+ (> a 1) 2)>::size"},
        {"Box<a < 4>::size", "Box<(< a 4)>::size"},
        {"a.Load<S>(0).x < b", "(< (.x (call (.Load<@S> a) 0)) b)"},
        {"a.template get<1>()", "(call (.get<1> a))"},
        {"sizeof(S) + sizeof(a)", "(+ (sizeof @S) (sizeof a))"},
    };
    for (const auto& [text, wanted] : cases)
        EXPECT_EQ(show(expressionOf(text)), wanted) << text;
}

TEST(HlslParser, ReadsLiterals) {
    const std::tuple<const char*, std::uint64_t, const char*> integers[] = {
        {"0", 0, ""},
        {"017", 15, ""},
        {"0xFfU", 255, "u"},
        {"0x1e", 30, ""},
        {"0b101", 5, ""},
        {"1l", 1, "l"},
        {"2LLu", 2, "ul"},
        {"'\\n'", 10, ""},
        {"'\\x41'", 65, ""},
        {"'\\0'", 0, ""},
        {"18446744073709551615ull", UINT64_MAX, "ul"}};
    for (const auto& [text, value, suffix] : integers) {
        EXPECT_EQ(expressionOf(text).integer, value) << text;
        EXPECT_EQ(expressionOf(text).text, suffix) << text;
    }
    const std::tuple<const char*, double, const char*> reals[] = {
        {"1.f", 1, "f"},         {".5", 0.5, ""},    {"1.5H", 1.5, "h"},
        {"25e-2L", 0.25, "l"},   {"0x1.8p1", 3, ""}, {"1.#INF", INFINITY, ""},
        {"1e999", INFINITY, ""}, {"1e-999", 0, ""},  {"09.5", 9.5, ""}};
    for (const auto& [text, value, suffix] : reals) {
        EXPECT_EQ(expressionOf(text).real, value) << text;
        EXPECT_EQ(expressionOf(text).text, suffix) << text;
    }
    EXPECT_EQ(expressionOf(R"("a\"\101" "\tb")").text, "a\"A\tb");
}

constexpr const char* sample = R"hlsl(
GlobalRootSignature root = { "UAV(u0)" };
cbuffer Frame : register(b0, space1) { float2 size : packoffset(c1.z); }
[[vk::binding(0)]] globallycoherent RWTexture2D<unorm float4> image : register(u0);
namespace a::b { enum class Mode : uint { Off, On = 2, }; }
typedef struct { int x, y[2][3]; uint flag : 1; } Pair;
template<typename T, int N = 2> struct [NodeTrackRWInputSharing] List : Pair {
    uint3 grid : SV_DispatchGrid;
    T operator[](int i) const { return (T)0; }
    static T first();
};
template<typename T, int N> T List<T, N>::first() { return T(1); }
#pragma pack_matrix(row_major)
using Matrix = float2x2;
[numthreads(1, 1, 1)] void main([MaxRecords(2)] NodeOutput<Pair> line, in int = 3) {
    List<vector<int, 2>> list;
    float sample[] = {1, {2, 3},};
    [unroll] for (int i = 0, j; i < 2; ++i) if (i) continue; else break;
    switch (sample[0]) { case a::b::Mode::On: default: do ; while (false); }
}
)hlsl";

TEST(HlslParser, ReadsDeclarations) {
    const auto all = parse(sample).declarations;
    ASSERT_EQ(all.size(), 9u);
    EXPECT_EQ(all[0].members.at(0).declarators.at(0).packOffset, 24u);
    EXPECT_EQ(all[1].attributes.at(0).name, "vk::binding");
    EXPECT_TRUE(all[1].type.has("globallycoherent"));
    EXPECT_TRUE(all[1].type.name.parts[0].arguments.at(0).type.has("unorm"));
    EXPECT_TRUE(all[2].members.at(0).members.at(0).scoped);
    EXPECT_EQ(showAll(all[3].members.at(0).declarators.at(1).dimensions), "2 3");
    EXPECT_TRUE(all[3].members.at(1).declarators.at(0).bitWidth);
    EXPECT_EQ(all[4].kind, Declared::Typedef);
    EXPECT_EQ(all[4].type.name.last(), all[3].name.last());
    EXPECT_EQ(all[5].templateParameters.size(), 2u);
    EXPECT_EQ(all[5].attributes.at(0).name, "NodeTrackRWInputSharing");
    EXPECT_EQ(all[5].members.at(0).declarators.at(0).semantic, "sv_dispatchgrid");
    EXPECT_EQ(all[5].members.at(1).name.last(), "operator[]");
    EXPECT_TRUE(all[5].members.at(1).constMethod);
    EXPECT_FALSE(all[5].members.at(2).body);
    EXPECT_EQ(showName(all[6].name), "List<@T N>::first");
    EXPECT_FALSE(all[6].type.rowMajorByDefault);
    EXPECT_TRUE(all[7].type.rowMajorByDefault);
    EXPECT_EQ(all[8].where, (Location{"/lesson/a.hlsl", 15, 28}));
    EXPECT_EQ(all[8].parameters.at(0).declarator.name, "line");
    EXPECT_TRUE(all[8].parameters.at(1).declarator.initial);

    using Kind = ast::Statement::Kind;
    std::vector<Kind> kinds;
    const auto collect = [&](const auto& self, const ast::Statement& statement) -> void {
        for (const ast::Statement& inner : statement.body) {
            kinds.push_back(inner.kind);
            self(self, inner);
        }
    };
    collect(collect, all[8].body.value());
    EXPECT_EQ(kinds, (std::vector{Kind::Declare, Kind::Declare, Kind::For, Kind::Declare, Kind::If,
                                  Kind::Continue, Kind::Break, Kind::Switch, Kind::Case, Kind::Default,
                                  Kind::DoWhile, Kind::Block}));
}

TEST(HlslParser, NamesMistakesWhereTheyAre) {
    const std::tuple<const char*, const char*, const char*> cases[] = {
        {"void f() { int a = 1\n int b; }", "1:21", "expected ';' after the declaration of 'a'"},
        {"void f(int a) { a++\n a++; }", "1:20", "expected ';'"},
        {"struct S { int a; }\nS make() {}", "1:20", "expected ';' after the struct's '}'"},
        {"struct S { int a; }\n[numthreads(1,1,1)] void f() {}", "1:20", "expected ';'"},
        {"void f() { g(1 2); }", "1:15", "expected ','"},
        {"void f() { g((1); }", "1:17", "expected ')' to close the '('"},
        {"void f(int a\n int b) {}", "1:13", "expected ','"},
        {"void f() {\n if (1) {\n}", "1:10", "never closed"},
        {"void f() {\nvoid g() {}", "2:6", "is a '}' missing"},
        {"void f() {}}", "1:12", "no '{' to close"},
        {"void f() { if (1); {} else {} }", "1:23", "has no 'if'"},
        {"int a = ;", "1:9", "expected an expression"},
        {"int in;", "1:5", "'in' is a keyword"},
        {"void f(int& a) {}", "1:11", "no pointers or references"},
        {"struct S { S() {} };", "1:12", "no constructors"},
        {"int a = 09;", "1:9", "octal"},
        {"int a = 12px;", "1:9", "not a number"},
        {"int a = 18446744073709551616;", "1:9", "64 bits"},
        {"int a = 'ab';", "1:9", "double quotes"},
        {"int a = \"b;", "1:9", "no closing"},
        {"int a = \xe2\x80\x9c;", "1:9", "outside ASCII"},
        {"#define BAD 1 +\nint a = (BAD);", "2:13", "expected an expression"},
        {"interface I { };", "1:1", "not supported"},
    };
    for (const auto& item : cases)
        EXPECT_THAT(errorOf([&] { parse(std::get<0>(item)); }),
                    says(fmt::format("a.hlsl:{}", std::get<1>(item)), std::get<2>(item)));
}

TEST(HlslParser, RefusesEveryKindOfDeepNesting) {
    const std::pair<const char*, const char*> cases[] = {
        {"int a = ", "("},       {"int a = ", "!"},
        {"int a = ", "1+"},      {"int a = ", "(int)"},
        {"int a = ", "{"},       {"int a = ", "a="},
        {"int a = ", "1?1:"},    {"int a = a", ".x"},
        {"int a = a", "[0]"},    {"int a = (", "1,"},
        {"int a = ", "sizeof "}, {"", "vector<"},
        {"void f() ", "{"},      {"void f() {", "if (1) {} else "},
        {"", "struct S {"},      {"", "namespace n {"},
        {"namespace n", "::n"},  {"int a = ", "1||1&&1|1^1&1==1<1+1*("}};
    for (const auto& [start, repeated] : cases) {
        std::string text = start;
        for (int i = 0; i < 5000; ++i)
            text += repeated;
        EXPECT_THAT(errorOf([&] { parse(text); }), says("a.hlsl:1", "more than 256")) << repeated;
    }
}

TEST(HlslParser, AnswersHalfTypedCodeWithATreeOrALocatedError) {
    const std::string whole = sample;
    std::mt19937 random(1);
    for (std::size_t cut = 0; cut < whole.size(); ++cut)
        for (const std::string& text :
             {whole.substr(0, cut), std::string(whole).erase(cut, 1 + random() % 12)})
            EXPECT_THAT(errorOf([&] { parse(text); }),
                        testing::AnyOf("no error", testing::ContainsRegex("a.hlsl:.+:.+: error")));
}

} // namespace
} // namespace gpulab::hlsl
