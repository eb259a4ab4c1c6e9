#include "support/expect_error.h"

#include "compiler/glsl/glslang_check.h"
#include "compiler/instrument/loop_guard.h"
#include "compiler/instrument/loops.h"
#include "compiler/source/compiler_log.h"

#include <random>

namespace gpulab::test {
namespace {

/// Prepares a.comp, from files that exist only as unsaved text.
StageSource prepared(const Sources::Unsaved& files, const Defines& defines = {}) {
    Sources sources(".", false, files);
    return loadGlsl("a.comp", sources, {Stage::Compute, defines});
}

std::string lines(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics)
        text += toString(diagnostic) + "\n";
    return text;
}

std::string checked(const Sources::Unsaved& files) {
    return lines(checkGlsl(prepared(files)).diagnostics);
}

TEST(Includes, ErrorsNameTheUsersFileLineAndColumn) {
    EXPECT_EQ(
        checked({{"a.comp",
                  "#version 460\n#include \"lib/b.glsl\"\nvoid main() {\n  int count;\n  cuont = 1;\n}"},
                 {"lib/b.glsl", "// Größe\n#include \"c.glsl\"\n"},
                 {"lib/c.glsl", "\n\nint c = 1;\n"}}),
        "a.comp:5:3: error: 'cuont' is not declared; did you mean 'count'?\n");
    EXPECT_EQ(
        checked({{"a.comp", "#include \"b.glsl\"\nvoid main() {}"}, {"b.glsl", "\nint b = 1\n\nint c;"}}),
        "b.glsl:2: error: expected ';' at the end of this line\n");
    EXPECT_THAT(checked({{"a.comp", "void main() {\nint i;\n"}}), says("a.comp:2", "end of file"));
}

TEST(Includes, OnlyCountWhereThePreprocessorLetsThem) {
    EXPECT_EQ(
        checked({{"a.comp", "#if 0\n#include \"gone.glsl\"\n#include \"b.glsl\"\n#endif\n// #include \"x\"\n"
                            "#include \"b.glsl\"\n#include \"b.glsl\"\nvoid main() { b(); }"},
                 {"b.glsl", "#pragma once\n#include \"b.glsl\"\nvoid b() {}"}}),
        "");
    EXPECT_THAT(errorOf([] {
                    prepared({{"a.comp", "\n#include \"gone.glsl\""}});
                }),
                says("a.comp:2", "cannot find the include"));
    EXPECT_THAT(errorOf([] {
                    prepared({{"a.comp", "#include \"b.glsl\""}, {"b.glsl", "#include \"b.glsl\""}});
                }),
                says("b.glsl:1", "includes itself"));
}

TEST(Includes, PastedCharactersAndOpenCommentsAreNamed) {
    EXPECT_THAT(errorOf([] {
                    prepared({{"a.comp", "\nint\xC2\xA0i;"}});
                }),
                says("a.comp:2", "outside ASCII"));
    EXPECT_THAT(errorOf([] { prepared({{"a.comp", "\n\n/* int i;\n"}}); }), says("a.comp:3", "never ends"));
}

TEST(StageSource, DeclarationsGoAfterExtensionsInEveryBranch) {
    const char* text =
        "#version 430\n#if WIDE\n#extension GL_ARB_gpu_shader_int64 : require\nuint64_t x;\n#else\n"
        "#extension GL_ARB_shader_ballot : enable /* two\nlines */\nuint x;\n#endif\n"
        "layout(local_size_x = 1) in; buffer B { float v[]; };\n"
        "void main() { for (int i = 0; i < 2; ++i) v[i] = float(x); }";
    for (const char* wide : {"0", "1"})
        for (const GuardStyle style : {GuardStyle::Gpu, GuardStyle::Cpu, GuardStyle::Capped}) {
            std::vector<Location> loops;
            const GlslCheck check =
                checkGlsl(withLoopGuard(prepared({{"a.comp", text}}, {{"WIDE", wide}}), style, loops));
            EXPECT_EQ(lines(check.diagnostics), "");
            EXPECT_EQ(loops, (std::vector<Location>{{"a.comp", 11, 15}}));
        }
}

// llvmpipe runs the other half of the guard, so only a compiler can check this one everywhere.
TEST(LoopGuardText, TheGpuVariantCompilesWithBarriersAndInEs) {
    for (const std::string version : {"#version 450\n", "#version 310 es\n"}) {
        std::vector<Location> loops;
        const StageSource source =
            prepared({{"a.comp", version + "void main() { for (;;) { barrier(); while (true) {} } }"}});
        EXPECT_EQ(lines(checkGlsl(withLoopGuard(source, GuardStyle::Gpu, loops)).diagnostics), "");
        EXPECT_EQ(loops.size(), 2U);
    }
}

TEST(Loops, KnowWhetherTheyHoldABarrier) {
    const Tokens tokens =
        tokenize("void sync() { barrier(); }\nvoid step() { sync(); } // while (x)\n"
                 "void main() { for (;;) { while (a) b(); step(); } do c(); while (d); barrier(); }");
    std::vector<bool> synchronising;
    for (const Loop& loop : findLoops(tokens))
        synchronising.push_back(loop.synchronises);
    EXPECT_EQ(synchronising, (std::vector{true, false, false}));
}

TEST(CompilerLog, ReadsEachDriversFormat) {
    MappedSource source{.file = "a.comp"};
    source.append("#version 450");
    source.append("int a;\nint b = oops;", {"b.glsl", 7});
    EXPECT_EQ(lines(parseDriverLog("0:3(9): error: `oops' undeclared\n0:2(1): warning: unused\n", source)),
              "b.glsl:8:9: error: `oops' undeclared\nb.glsl:7: warning: unused\n");
    EXPECT_EQ(lines(parseDriverLog(
                  "Compute info\n------------\n0(3) : error C1503: undefined variable \"oops\"\n", source)),
              "b.glsl:8:9: error: undefined variable \"oops\"\n");
    EXPECT_EQ(lines(parseDriverLog("ERROR: 0:3: 'oops' : undeclared", source)),
              "b.glsl:8:9: error: 'oops' : undeclared\n");
    EXPECT_THAT(
        lines(parseDriverLog("Internal error: assembly compile error for compute shader at offset 7:\n"
                             "line 29, column 15:  error: invalid operand variable\n",
                             source)),
        testing::AllOf(testing::StartsWith("a.comp: error: the driver's compiler failed"),
                       testing::Contains('\n').Times(1)));
    EXPECT_EQ(lines(parseDriverLog("error: too much shared memory", source)),
              "a.comp: error: too much shared memory\n");
}

TEST(Reflection, TellsReadsFromWritesAndAtomics) {
    const GlslCheck check = checkGlsl(prepared({{"a.comp", R"(layout(local_size_x = 8, local_size_y = 4) in;
        buffer In { uint a[]; }; buffer Out { uvec2 b[]; }; buffer Sum { uint c; }; buffer Idle { uint d; };
        layout(r32ui) uniform uimage2D counts; layout(rgba8) uniform image2D picture;
        void main() { b[0].x = a[1]; atomicAdd(c, 1u); imageAtomicAdd(counts, ivec2(0), 1u); imageStore(picture, ivec2(0), vec4(0)); })"}}));
    const Reflection reflection = check.reflection.value_or(Reflection{});
    std::map<std::string, std::string> uses;
    const auto note = [&](const auto& list) {
        for (const auto& each : list)
            uses[each.name] =
                fmt::format("{:d}{:d}{:d}", each.access.reads, each.access.writes, each.access.atomic);
    };
    note(reflection.blocks);
    note(reflection.images);
    EXPECT_EQ(uses, (decltype(uses){{"In", "100"},
                                    {"Out", "010"},
                                    {"Sum", "111"},
                                    {"Idle", "000"},
                                    {"counts", "111"},
                                    {"picture", "010"}}));
    EXPECT_EQ(reflection.groupSize, (std::array<unsigned, 3>{8, 4, 1}));
}

TEST(Reflection, ModfWritesItsSecondArgument) {
    const GlslCheck check =
        checkGlsl(prepared({{"a.comp", "layout(local_size_x = 1) in; buffer B { float whole[]; };\n"
                                       "void main() { modf(float(gl_WorkGroupID.x), whole[0]); }"}}));
    ASSERT_TRUE(check.reflection) << lines(check.diagnostics);
    EXPECT_TRUE(check.reflection->blocks.at(0).access.writes);
    EXPECT_FALSE(check.reflection->blocks.at(0).access.reads);
}

TEST(Reflection, SpellsArraysOfArraysAsTheyAreDeclared) {
    const GlslCheck check =
        checkGlsl(prepared({{"a.comp", "layout(local_size_x = 1) in;\n"
                                       "buffer B { float grid[2][3]; vec2 rows[][4]; }; void main() {}"}}));
    ASSERT_TRUE(check.reflection) << lines(check.diagnostics);
    const BlockInfo& block = check.reflection->blocks.at(0);
    EXPECT_EQ(block.layout.children.at(0).typeName, "float[2][3]");
    EXPECT_EQ(block.layout.children.at(1).typeName, "vec2[][4]");
    EXPECT_EQ(block.bindingNames(), (Names{"B", "rows"}));
}

TEST(StageSource, HalfTypedTextKeepsItsLineMap) {
    const std::string whole =
        "#version 450\n#define F(i) for (int i = 0; i < 2; ++i) \\\n  f();\n#if A /* x */\n"
        "#include \"b.glsl\"\n#endif\nvoid main() { do { F(k) } while (bool b = true); discard; }\n";
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        std::string text = whole.substr(0, round % 2 ? whole.size() : random() % whole.size() + 1);
        text.erase(random() % text.size(), random() % 12);
        std::vector<Location> loops;
        try {
            const MappedSource code =
                withLoopGuard(prepared({{"a.comp", text}, {"b.glsl", "int b;"}}), GuardStyle::Gpu, loops)
                    .code;
            ASSERT_EQ(code.origins.size(), split(code.text, '\n').size() - 1) << text;
        } catch (const Error& error) {
            ASSERT_GT(error.diagnostics()[0].where.line, 0) << text;
        }
    }
}

} // namespace
} // namespace gpulab::test
