#include "compiler/clang/opencl_source.h"
#include "fixture/runtime_fixture.h"
#include "support/expect_error.h"
#include "support/systems.h"

#include <sys/stat.h>

namespace gpulab::test {
namespace {

/// `form` that many times, with {0} counting from 0 and {1} from 1.
std::string numbered(int count, const char* form) {
    std::string text;
    for (int i = 0; i < count; ++i)
        text += fmt::format(fmt::runtime(form), i, i + 1);
    return text;
}

/// The same error must come for GLSL and for OpenCL C, before a compiler sees the text.
std::string screened(const std::string& text, Sources::Unsaved files = {}) {
    files["/l/a"] = text;
    Sources sources("/l", false, files);
    std::string glsl = errorOf([&] { loadGlsl("/l/a", sources, {Stage::Compute}); });
    Diagnostics warnings;
    EXPECT_EQ(errorOf([&] {
                  loadOpenClSource(
                      "/l/a", sources, {}, [](const std::string&) { return ""; }, warnings);
              }),
              glsl);
    return glsl;
}

TEST(KernelLimits, MacrosThatDoubleAreRefusedAtTheirUse) {
    const std::string macros = "#define M0 x++;\n" + numbered(40, "#define M{1} M{0} M{0}\n");
    EXPECT_THAT(screened(macros + "M40"), says("a:42", "macros expand to more than 4,000,000 tokens"));
    EXPECT_EQ(screened(macros + "#ifdef M40\nM10\n#endif"), "no error");
    const auto twice = [](int levels) {
        return "#define D(a) a a\n" + numbered(levels, "D(") + "x++;" + std::string(levels, ')');
    };
    EXPECT_THAT(screened(twice(40)), says("a:2", "macros expand to more than"));
    EXPECT_EQ(screened(twice(10)), "no error");
    EXPECT_EQ(screened(numbered(300, "#define M{1} M{0}\n") + "M300"), "no error");
    EXPECT_EQ(screened("#define A B A\n#define B A\n#define F(x) F(x)\nA F(F(1))"), "no error");
}

TEST(KernelLimits, NestingAndChainsEndAtTheirLimits) {
    const auto brackets = [](int n) {
        return "\nx = " + std::string(n, '(') + "1" + std::string(n, ')') + ";";
    };
    EXPECT_EQ(screened(brackets(256)), "no error");
    EXPECT_THAT(screened(brackets(257)), says("a:2", "brackets are nested more than 256 deep"));
    EXPECT_THAT(screened("#if " + std::string(300, '(')), says("a:1", "nested more than 256"));
    EXPECT_EQ(screened(numbered(300, "#if A\nif (a) {{\n#else\nif (b) {{\n#endif\n}}\n")), "no error");
    EXPECT_EQ(screened("x = x" + numbered(4095, "+x") + ";"), "no error");
    EXPECT_THAT(screened("x = x" + numbered(4096, "+x") + ";"), says("a:1", "more than 4,096 operators"));
    EXPECT_EQ(screened("int t[] = {" + numbered(5000, "-{0},") + "};"), "no error");
    for (const char* head : {"- ", "if (a) ", "for (;;) "})
        EXPECT_THAT(screened(numbered(257, head) + "x;"), says("a:1", "nested more than 256 deep"));
    EXPECT_THAT(screened(numbered(4097, "if (a) b; else ")), says("a:1", "more than 4,096 branches"));
    EXPECT_THAT(screened(numbered(300, "void f{1}() {{ f{0}(); }}\n")), says("a:257", "calls are nested"));
}

TEST(KernelLimits, AChainThatMacrosMakeCounts) {
    EXPECT_THAT(screened("#define M0 x\n" + numbered(13, "#define M{1} M{0} + M{0}\n") + "int y = M13;"),
                says("a:15", "operators"));
}

TEST(KernelLimits, IncludesThatDoubleAreRefusedUnlessTheyComeOnce) {
    const auto tree = [](const std::string& start) {
        Sources::Unsaved files{{"/l/30", start + "//" + std::string(100'000, '-')}};
        for (int i = 0; i < 30; ++i)
            files[fmt::format("/l/{}", i)] =
                start + fmt::format("#include \"{0}\"\n#include \"{0}\"\n", i + 1);
        return files;
    };
    EXPECT_THAT(screened("#include \"0\"", tree("")), HasSubstr("the kernel is over 64.0 MiB"));
    EXPECT_EQ(screened("#include \"0\"", tree("#pragma once\n")), "no error");
}

class LessonLimits : public RuntimeFixture {
protected:
    std::string withPasses(const std::string& passes) {
        return refusal(R"("resources": {"o": {"buffer": "int", "count": 1}}, "passes": [)" + passes + "]");
    }
};

TEST_F(LessonLimits, PragmaOnceStillServesAfterAnIncludeThatIsSwitchedOff) {
    write("outer.h", "#pragma once\n#include \"value.h\"\n");
    write("value.h", "#pragma once\nconst int value = 8;\n");
    writeKernel("k.comp", "#if 0\n#include \"outer.h\"\n#endif\n#include \"value.h\"\n#include \"outer.h\"\n"
                          "buffer O { int o; };\nvoid main() { o = value; }");
    EXPECT_EQ(withPasses(R"({"compute": "k.comp", "groups": 1})"), "it ran");
    EXPECT_EQ(numbers("o"), Numbers{8});
}

TEST_F(LessonLimits, LoopsAreJudgedBeforeTheyRunButOnlyByWhatIsSure) {
    writeKernel("k.comp", "buffer O { int o; };\nvoid main() { o++; }");
    const std::string pass = R"("passes": [{"compute": "k.comp", "groups": 1}]}]})";
    EXPECT_THAT(withPasses(R"({"repeat": 100000, "passes": [{"repeat": 100000, )" + pass),
                says("lesson.json:1", "more than 1,000,000 passes"));
    EXPECT_EQ(numbers("o"), Numbers{0});
    EXPECT_EQ(withPasses(R"({"repeat": 3, "passes": [{"repeat": 1000000, "until": "o > 1", )" + pass),
              "it ran");
    EXPECT_EQ(withPasses(R"({"repeat": 3, "passes": [{"repeat": 1000000, "when": 0, )" + pass), "it ran");
}

TEST_F(LessonLimits, MemoryListsAndDrawsAreBounded) {
    const auto buffers = [&](int number, const char* form) {
        return refusal(R"("passes": [], "resources": {)" + numbered(number, form) +
                       R"("o": {"buffer": "int", "count": 1}})");
    };
    EXPECT_THAT(buffers(200, R"("b{}": {{"buffer": "int", "count": 268435456}},)"),
                says("lesson.json:1", "with b128, the resources need 129"));
    EXPECT_THAT(buffers(4096, R"("b{}": {{"buffer": "int", "count": 1}},)"), HasSubstr("has 4,097 entries"));
    EXPECT_THAT(buffers(300, R"("b{}": {{"buffer": "int", "count": "b{}.count"}},)"),
                HasSubstr("than 256 deep"));
    write("a.vert", "void main() { gl_Position = vec4(0); }");
    write("a.frag", "out vec4 c;\nvoid main() { c = vec4(0); }");
    EXPECT_THAT(
        refusal(R"("resources": {"t": {"texture": "rgba8", "size": [1, 1]}}, "passes": [{"target": "t",
        "vertex": "a.vert", "fragment": "a.frag", "draw": {"count": 2e9, "instances": 2e9}}])"),
        says("lesson.json:1", "the limit is 68,719,476,736"));
}

TEST_F(LessonLimits, NamesThatEachUseTheLastTwiceAreWorkedOutOnce) {
    run(R"("passes": [], "resources": {"o": {"buffer": "float", "count": 1, "fill": "a60"}}, "let": {)" +
        numbered(60, R"("a{1}": "a{0} + a{0}",)") + R"("a0": 1})");
    EXPECT_EQ(numbers("o"), Numbers{0x1p60});
}

TEST_F(LessonLimits, WhatIsNoKernelIsNamed) {
    NEEDS_LINUX("a named pipe");
#ifndef _WIN32
    ASSERT_EQ(mkfifo(folder.path("pipe.comp").c_str(), 0600), 0);
#endif
    write("folder.comp/a", "");
    write("empty.comp", "");
    write("cut.comp", "void main() {\n    int x = (1 +");
    for (const auto& [file, place, cause] :
         {std::tuple{"pipe.comp", "lesson.json:1", "is a pipe or a device"},
          {"folder.comp", "lesson.json:1", "is a folder"},
          {"empty.comp", "empty.comp", "no 'void main()'"},
          {"cut.comp", "cut.comp:2", "ends in the middle"}})
        EXPECT_THAT(withPasses(fmt::format(R"({{"compute": "{}", "groups": 1}})", file)), says(place, cause));
}

} // namespace
} // namespace gpulab::test
