#include "compiler/hlsl/module.h"

#include <gmock/gmock.h>

namespace gpulab::hlsl {
namespace {

using testing::HasSubstr;

const std::string path = "/lesson/k.hlsl";

/// The errors, or else the warnings.
Diagnostics check(const std::string& text) {
    Sources sources("/lesson", false, {{path, text}});
    try {
        return Module(path, sources, {}).warnings();
    } catch (const Error& error) {
        EXPECT_EQ(error.fault(), Fault::Kernel);
        return error.diagnostics();
    }
}

/// `@` stands before the place that the message must name.
void expectReport(Severity severity, const std::string& marked, const std::string& message) {
    const std::string before = marked.substr(0, marked.find('@'));
    const Names lines = split(before, '\n');
    const Location where{path, static_cast<int>(lines.size()), static_cast<int>(lines.back().size()) + 1};
    const Diagnostics found = check(replaceAll(marked, "@", ""));
    ASSERT_FALSE(found.empty()) << marked;
    EXPECT_EQ(toString(found[0]), toString(Diagnostic{severity, where, message})) << marked;
}

void refuses(const std::string& marked, const std::string& message) {
    expectReport(Severity::Error, marked, message);
}

void refusesBody(const std::string& marked, const std::string& message) {
    refuses("void f(int i, float x, float2 v2, float3 v3, float3x3 m) {\n" + marked + "\n}", message);
}

std::string firstMessage(const std::string& text) {
    const Diagnostics found = check(text);
    return found.empty() ? "" : toString(found[0]);
}

/// The checker must find the condition constant and true.
void holds(const std::string& condition, const std::string& declarations = "") {
    EXPECT_EQ(firstMessage(declarations + " typedef int Proof[(" + condition + ") ? 1 : -1];"), "")
        << condition;
}

TEST(Checker, SuggestsNames) {
    refuses("void f(int count) { @cuont = 1; }", "unknown name 'cuont'; did you mean 'count'?");
    refusesBody("x = @saturat(x);", "unknown function 'saturat'; did you mean 'saturate'?");
    refuses("static @flaot3 v;", "unknown type 'flaot3'; did you mean 'float3'?");
    refuses("struct S { int width; }; int f(S s) { return s.@widht; }",
            "'S' has no member 'widht'; did you mean 'width'?");
    refuses("namespace noise { void g() {} } void f() { @nosie::g(); }",
            "unknown namespace or struct 'nosie'; did you mean 'noise'?");
    refuses("struct R { int n; }; int f(ThreadNodeInputRecord<R> r) { return r.@n; }",
            "'ThreadNodeInputRecord<R>' has no member 'n'; reach a record with Get()");
}

TEST(Checker, KeepsScopesApart) {
    refusesBody("int @i;", "'i' is already declared");
    refuses("void f() { for (int index = 0; index < 2; ++index) {} int n = @index; }",
            "unknown name 'index'");
    refuses("struct S { int n; static int g() { return @n; } };",
            "'n' needs an object, and there is none here");
    refusesBody("struct L { int g() { return @i; } };", "'i' belongs to another function");
    EXPECT_EQ(
        firstMessage("struct Scene { int n; }; ConstantBuffer<Scene> Scene; int f() { return Scene.n; }"),
        "");
}

TEST(Checker, RefusesConversionsThatHlslLacks) {
    refusesBody("v3 = @v2;", "cannot convert 'float2' to 'float3'");
    refusesBody("v3 = @float3(v2);", "'float3' needs 3 numbers, not 2");
    refusesBody("int a[2] = @{1, 2, 3};", "'int[2]' needs 2 numbers, not 3");
    refusesBody("v3 = @(float3)v2;", "cannot cast 'float2' to 'float3'");
    refusesBody("if (@v2) {}", "a condition must be a scalar, not 'float2'; use any() or all()");
    refusesBody("i = i @& x;", "'&' does not work on 'int' and 'float'");
    refusesBody("v3 = m @* v3;", "the shapes of 'float3x3' and 'float3' do not match");
    refusesBody("x = v2.@z;", "'float2' has no member 'z'");
    refusesBody("x = v3.@xg;", "'float3' has no member 'xg'");
    refusesBody("x = m.@_m03;", "'float3x3' has no member '_m03'");
    refusesBody("x = v3[@3];", "index 3 is outside 'float3'");
    refuses("struct S { int n; }; static S s = @0;", "cannot convert 'int' to 'S' without a cast");
    refuses("enum class E { a }; static int n = @E::a;", "cannot convert 'E' to 'int' without a cast");
    refuses("enum E { a }; static E e = @0;", "cannot convert 'int' to 'E' without a cast");
}

TEST(Checker, WarnsOfWhatIsProbablyAMistake) {
    expectReport(Severity::Warning, "float2 f(float3 v) { return @v; }", "'float3' is truncated to 'float2'");
    expectReport(Severity::Warning, "bool2 f(bool2 a) { return a @&& a; }",
                 "HLSL 2021 needs and() in place of '&&' on 'bool2'");
    expectReport(Severity::Warning, "int2 f(bool2 a) { return a @? 1 : 2; }",
                 "HLSL 2021 needs select() in place of '?:' on 'bool2'");
    EXPECT_EQ(firstMessage("float2 f(float3 v) { return (float2)v; }"), "");
}

TEST(Checker, WritesOnlyWhatIsWritable) {
    refusesBody("const int n = 1; n @= 2;", "cannot write here: 'n' is const");
    refusesBody("v3.xx @= v2;", "cannot write here: the swizzle names a component twice");
    refusesBody("(i + 1)@++;", "cannot write here: it is a temporary value");
    refuses("float gain; void f() { gain @*= 2; }",
            "cannot write here: 'gain' is a uniform, as is any global without 'static'");
    refuses("cbuffer C { int n; }; void f() { n @= 2; }", "cannot write here: 'C' is a constant buffer");
    refuses("StructuredBuffer<int2> b; void f() { b[0].x @= 2; }",
            "cannot write here: 'StructuredBuffer<int2>' is read-only");
    refuses("void g(out int n) { n = 1; } void f() { g(@1); }", "cannot write here: it is a constant");
    refuses("struct S { int n; void g() const { n @= 1; } };", "cannot write here: the method is const");
    refuses("struct S { int n; void a() { b(); } void b() { ++n; } };\n"
            "StructuredBuffer<S> all; void f() { all[0].@a(); }",
            "'S::a' changes its object, but 'StructuredBuffer<S>' is read-only");
}

TEST(Checker, ExplainsCallsThatDoNotFit) {
    refuses("void g(int a, int b = 1) {} void f() { @g(); }", "'g' takes 1 to 2 arguments, not 0");
    refuses("void g(float3 a) {} void f(float2 v) { g(@v); }", "cannot convert 'float2' to 'float3'");
    refuses("void g(float3 a) {} void g(float4 a) {} void f(float2 v) { @g(v); }", "no 'g' takes (float2)");
    refuses("void g(float3 a) {} void g(float4 a) {} void f(float v) { @g(v); }",
            "the call g(float) is ambiguous");
    refuses("void g() {} void @g() {}", "'g' is already defined");
    refuses("int g(); float @g() { return 1; }",
            "'g' differs from an earlier declaration only in its result");
    refuses("template <typename T> void g(T a, T b) {} void f(int i, float x) { @g(i, x); }",
            "the arguments of 'g' disagree on the template parameter 'T'");
    refuses("template <typename T> void g() {} void f() { @g(); }",
            "the arguments do not fit 'g': nothing says what its template parameter 'T' is");
}

TEST(Checker, RefusesRecursionAndMissingBodies) {
    refuses("void b(); void a() { b(); } void b() { @a(); } [numthreads(1, 1, 1)] void main() { a(); }",
            "HLSL has no recursion: a -> b -> a");
    refuses("void g(); [numthreads(1, 1, 1)] void main() { @g(); }", "'g' is declared but never defined");
    EXPECT_EQ(firstMessage("void g(); void unused() { g(); } [numthreads(1, 1, 1)] void main() {}"), "");
}

TEST(Checker, ChecksStatements) {
    refusesBody("@break;", "'break' is outside any loop or switch");
    refusesBody("switch (i) { case 0: @continue; }", "'continue' is outside any loop");
    refusesBody("switch (i) { case 2: @case 1 + 1: break; }", "this switch already has a case 2");
    refusesBody("switch (i) { case @i: break; }", "a case must be known at compile time");
    refusesBody("switch (@x) { default: break; }", "a switch needs an integer, not 'float'");
    refusesBody("return @1;", "'f' is void and cannot return a value");
    refusesBody("float a[@i];", "an array's length must be known at compile time");
    refuses("int @f() {}", "'f' must return a value of type 'int'");
}

TEST(Checker, RefusesMissingFeaturesByName) {
    refuses("@RaytracingAccelerationStructure scene;",
            "'RaytracingAccelerationStructure' is not supported: gpulab has no ray tracing");
    refuses("@Texture2DMS<float> t;",
            "'Texture2DMS' is not supported: gpulab has no multisampled and feedback textures");
    refuses("struct S { uint @low : 33; };", "a bit field of uint has 1 to 32 bits, not 33");
}

TEST(Checker, TellsABitFieldsWidthFromASemantic) {
    const std::string bits =
        "static const uint BITS = 4; enum { FOUR = 4 }; namespace n { static const uint B = 4; }";
    for (const std::string width : {"BITS", "FOUR", "8 - BITS", "BITS * 1", "n::B", "sizeof(uint)"})
        holds("sizeof(S) == 4", bits + "struct S { uint low : " + width + ", high : 28; };");
    holds("sizeof(S<3>) == 4", "template <int N> struct S { uint low : N, high : 29; };");
    refusesBody("uint low : @4;", "expected a semantic or register(...) after ':'");
    holds("sizeof(S) == 24", "static const uint COLOR = 2, ID = 0; static uint TAG = 1;"
                             "struct S { float3 a : COLOR; uint b : ID; uint c : TAG; uint d : BITS; };");
}

TEST(Checker, ParsesACastToEveryBuiltInScalar) {
    holds("(uint8_t4_packed)-1 == 0xffffffffu && (int8_t4_packed)+2 == 2 && (dword)-1 > 0");
}

TEST(Checker, ReportsOneMistakeOfEachFunction) {
    const Diagnostics found = check("void f() { break; break; }\n"
                                    "template <typename T> void g(T t) { t.size = 1; }\n"
                                    "void h() { g(1); }\n");
    ASSERT_EQ(found.size(), 3U);
    EXPECT_EQ(found[0].where.line, 1);
    EXPECT_EQ(toString(found[1]), path + ":2:39: error: 'int' has no member 'size'");
    EXPECT_EQ(toString(found[2]), path + ":3:12: note: in the instance of 'g' that is called here");
}

TEST(Checker, BoundsWhatWouldNeverEnd) {
    EXPECT_THAT(firstMessage("template <int N> void g() { g<N + 1>(); } void f() { g<0>(); }"),
                HasSubstr("templates are nested more than 64 levels deep"));
    EXPECT_THAT(firstMessage("template <typename T> struct S { S<S<T> > inner; }; static S<int> s;"),
                HasSubstr("templates are nested more than 64 levels deep"));
    EXPECT_THAT(firstMessage("int g(int a = 1); int g(int a = g()); void f() { g(); }"),
                HasSubstr("code is nested more than"));
    refuses("struct S { S @inner; };", "'S' is not fully defined yet");
    refuses("static float a[@100000][100000];", "an array may hold at most 1,048,576 numbers");
    std::string chain = "struct S0 { int n; };";
    for (int i = 1; i < 100; ++i)
        chain += fmt::format("struct S{} {{ S{} inner; }};", i, i - 1);
    EXPECT_THAT(firstMessage(chain), HasSubstr("types are nested more than 64 levels deep"));
}

TEST(Checker, EvaluatesConstants) {
    EXPECT_THAT(firstMessage("typedef int Proof[(1 == 2) ? 1 : -1];"), HasSubstr("at least 1, not -1"));
    holds("-7 / 2 == -3 && -7 % 2 == -1 && (-8 >> 1) == -4");
    holds("0u - 1 == 0xffffffff && -1 > 0u && (1u << 33) == 2 && (1ull << 33) == 8589934592");
    holds("int(2147483647) + 1 < 0 && 2147483647 + 1 > 0");
    holds("int(-2.9) == -2 && 1 / 2 * 2.0 == 0 && 1 / 2.0 == 0.5 && true + true == 2");
    holds("0.1f != 0.1l && 0.1 == 0.1l && 0.1 == 0.1f");
    holds("size.y * size.x == 12 && size.yx[0] == 4", "static const uint2 size = uint2(3, 4);");
    holds("m[1].x == 3 && m._12 == 2 && ((int2x1)m)[1] == 3", "static const int2x2 m = {1, 2, 3, 4};");
    holds("all[1].v.y == 6", "struct S { float f; int2 v; }; static const S all[] = {1, 2, 3, 4, 5, 6};");
    holds("c == 6 && int(F::y) == 3", "enum E { a, b = 5, c }; enum class F : uint { x = 2, y = x + 1 };");
    holds("sizeof(S) == 24 && sizeof(float3x2) == 24", "struct S { float a; double b; int c; };");
    holds("\"ab\"[1] == 'b' && \"ab\"[2] == 0 && max(2, 3) == 3");
    holds("Power<5>::value == 32",
          "template <int N> struct Power { static const int value = 2 * Power<N - 1>::value; };"
          "template <> struct Power<0> { static const int value = 1; };");
}

} // namespace
} // namespace gpulab::hlsl
