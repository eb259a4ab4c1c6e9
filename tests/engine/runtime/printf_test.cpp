#include "compiler/glsl/glslang_check.h"
#include "compiler/instrument/print_code.h"
#include "fixture/runtime_fixture.h"
#include "runtime/debug/print_report.h"
#include "support/glsl_text.h"

#include <cstdio>

namespace gpulab::test {
namespace {

template <class... Values>
std::string asC(const std::string& format, Values... values) {
    std::array<char, 1024> text{};
    std::snprintf(text.data(), text.size(), format.c_str(), values...);
    return text.data();
}

std::string printingLesson(const std::string& file, int threads) {
    return fmt::format(R"("resources": {{"v": {{"buffer": "uint", "count": 8}}}},
        "passes": [{{"name": "work", "compute": "{}", "threads": {}}}])",
                       file, threads);
}

constexpr const char* printingDraw = R"("resources": {"t": {"texture": "r32f", "size": [8, 6]}},
    "passes": [{"name": "show", "fragment": "f.frag", "target": "t"}])";

StageSource computeSourceOf(const std::string& text) {
    MappedSource code{.file = "k.comp"};
    code.append(text, {"k.comp", 1});
    return glslOf(code);
}

class Printf : public RuntimeFixture {
protected:
    /// `globals` is line 1 on, and `body` starts on the line after it. Groups have two threads.
    std::string glsl(const std::string& body, const std::string& globals = "", int threads = 2) const {
        write("k.comp", globals + "\nlayout(local_size_x = 2) in; buffer B { uint v[]; }; " +
                            "void main() { uint id = gl_GlobalInvocationID.x; " + body + "\n}");
        return printingLesson("k.comp", threads);
    }
    std::string hlsl(const std::string& body, const std::string& globals = "", int threads = 2) const {
        write("k.hlsl", globals + "\nRWStructuredBuffer<uint> v; [numthreads(2, 1, 1)] " +
                            "void main(uint id : SV_DispatchThreadID) { " + body + "\n}");
        return printingLesson("k.hlsl", threads);
    }
    /// The printed lines without their headings, places and threads.
    Names said(const std::string& lesson) {
        run(lesson);
        Names texts;
        for (const std::string& line : split(runtime.takePrinted(), '\n'))
            if (const std::size_t at = line.find("): "); at != std::string::npos)
                texts.push_back(line.substr(at + 3));
        return texts;
    }
};

TEST_F(Printf, FormatsAsCDoes) {
    std::string body = "if (id > 0u) return;";
    Names expected;
    const auto add = [&](const Names& formats, const std::string& written, auto value) {
        body += fmt::format("printf(\"{}\\n\", {});\n", join(formats, "|"),
                            join(Names(formats.size(), written), ", "));
        Names texts;
        for (const std::string& format : formats)
            texts.push_back(asC(format, value));
        expected.push_back(join(texts, "|"));
    };
    add({"%d", "%i", "%6d", "%-6d", "%+d", "%06d", "% d", "%.4d", "%u", "%x", "%d%%"}, "int(id) - 42", -42);
    add({"%u", "%d", "%x", "%#X", "%012x", "%o"}, "id + 4000000000u", 4000000000U);
    add({"%f", "%.2f", "%12.3e", "%g", "%-12G", "%+.0f", "%#g", "%a", "%.20f"}, "float(id) - 1234.625",
        -1234.625);
    add({"%d"}, "id == 0u", 1);
    EXPECT_EQ(said(glsl(body)), expected);
    EXPECT_EQ(said(hlsl(body)), expected);
}

TEST_F(Printf, PrintsVectorsAndWideNumbers) {
    const Names expected{asC("%.1f, %.1f, %.1f|%d, %d|%d, %d", 1.5, 2.0, -3.0, -1, 7, 1, 0),
                         asC("%.17g %lld %llx, %llx", 1 + 0x1p-40, -(1LL << 40), 1ULL << 63, 5ULL)};
    EXPECT_EQ(said(glsl(R"(if (id > 0u) return;
        printf("%.1v3f|%d|%d", vec3(1.5, 2, -3), ivec2(-1, 7), bvec2(true, false));
        printf("%.17g %ld %x", 1.0lf + 1.0lf / 1099511627776.0lf, -(int64_t(1) << 40), u64vec2(uint64_t(1) << 63, 5));)",
                        "#extension GL_ARB_gpu_shader_int64 : require")),
              expected);
    EXPECT_EQ(said(hlsl(R"(if (id > 0) return;
        printf("%.1v3f|%d|%d", float3(1.5, 2, -3), int2(-1, 7), bool2(true, false));
        printf("%.17g %ld %x", 1.0l + 1.0l / 1099511627776.0l, -(int64_t(1) << 40), uint64_t2(uint64_t(1) << 63, 5));)")),
              expected);
}

TEST_F(Printf, LinesHaveTheirPlaceAndThreadAndAreInOrder) {
    const std::string body = "for (uint i = 0u; i < 2u; ++i) printf(\"%u.%u\\n\", id, i);\n"
                             "if (id == 1u) printf(\"a\\nb\"); else v[id] = 1u;";
    for (const std::string file : {"k.comp", "k.hlsl"}) {
        run(file == "k.comp" ? glsl(body, "", 6) : hlsl(body, "", 6));
        std::string expected = "-- pass 'work'\n";
        for (int id = 0; id < 6; ++id) {
            const std::string who = asC("group (%d, 0, 0), thread (%d, 0, 0)", id / 2, id % 2);
            for (int i = 0; i < 2; ++i)
                expected += fmt::format("{}:2: {}: {}.{}\n", file, who, id, i);
            if (id == 1)
                expected += fmt::format("{0}:3: {1}: a\n{0}:3: {1}: b\n", file, who);
        }
        EXPECT_EQ(runtime.takePrinted(), expected);
    }
}

TEST_F(Printf, WorksInMacrosIncludesAndItsOwnArguments) {
    write("log.h", "#define SHOW(format, x) printf(format, x)\n#define NAME \"x=%d\"\n"
                   "int twice(int x) { printf(\"in \" \"\\\"twice\\\", (/*\"); return 2 * x; }\n");
    const std::string body = "if (id > 0u) return;\nSHOW(NAME, twice(4));\nSHOW(\"%.1f\", 0.5);";
    const std::string who = ": group (0, 0, 0), thread (0, 0, 0): ";
    for (const std::string file : {"k.comp", "k.hlsl"}) {
        run(file == "k.comp" ? glsl(body, "#include \"log.h\"") : hlsl(body, "#include \"log.h\""));
        EXPECT_EQ(runtime.takePrinted(),
                  fmt::format("-- pass 'work'\nlog.h:3{1}in \"twice\", (/*\n{0}:3{1}x=8\n{0}:4{1}0.5\n", file,
                              who));
    }
}

TEST_F(Printf, AFormatThatDoesNotFitIsALocatedError) {
    for (const auto& [call, problem] : std::vector<std::pair<std::string, std::string>>{
             {R"(printf("%d", 1.5);)", "'%d' prints integers, but value 1 is 'float'"},
             {R"(printf("%u %f", id, id);)", "'%f' prints floating-point numbers, but value 2 is 'uint'"},
             {R"(printf("%d %d", id);)", "takes 2 values, but the call gives 1"},
             {R"(printf("hello", id);)", "takes 0 values, but the call gives 1"},
             {R"(printf("%s", id);)", "the format has \"%s\""},
             {R"(printf("100%");)", "the format has \"%\""},
             {R"(printf("%100d", id);)", "at most 99"},
             {R"(printf("%v3u", id);)", "prints 3 components"},
             {R"(uint a[2]; printf("%u", a);)", "only scalars and vectors"},
             {"printf(id);", "starts with a format"},
             {"printf();", "starts with a format"},
             {"assert();", "needs a condition"},
             {"assert(id.xx);", "use all() or any()"},
             {"assert(id > 0u, id);", "takes a format"}}) {
        EXPECT_THAT(refusal(glsl("\n" + call)), AllOf(StartsWith("k.comp:3:"), HasSubstr(problem)));
        EXPECT_EQ(fault, Fault::Kernel);
        EXPECT_THAT(refusal(hlsl("\n" + call)), AllOf(StartsWith("k.hlsl:3:"), HasSubstr(problem)));
    }
}

TEST_F(Printf, AFloodIsCutAndHidesNoAssert) {
    const std::string body = "printf(\"%u\", id); assert(id < 10u);\n"
                             "assert(id != 39999u && id != 30001u, \"id is %u\", id);";
    for (const std::string file : {"k.comp", "k.hlsl"}) {
        writeLesson(file == "k.comp" ? glsl(body, "", 40000) : hlsl(body, "", 40000));
        load();
        std::string errors;
        try {
            runtime.advance({});
        } catch (const Error& error) {
            EXPECT_EQ(error.fault(), Fault::Kernel);
            for (const Diagnostic& each : error.diagnostics())
                errors += toString(each) + "\n";
        }
        EXPECT_THAT(errors, AllOf(HasSubstr(file + ":2:"), HasSubstr(file + ":3:")));
        EXPECT_THAT(errors, HasSubstr("failed 39,990 times, first at group (5, 0, 0), thread (0, 0, 0)"));
        EXPECT_THAT(errors,
                    HasSubstr("failed 2 times, first at group (15000, 0, 0), thread (1, 0, 0) in pass "
                              "'work': id is 30001"));
        EXPECT_TRUE(runtime.frameIsComplete());
        const std::string text = runtime.takePrinted();
        EXPECT_EQ(std::ranges::count(text, '\n'), printsShownPerFrame + 2);
        EXPECT_THAT(text, HasSubstr("39,000 of 40,000 prints were dropped"));
    }
}

TEST_F(Printf, AnAssertEvaluatesItsValuesOnlyWhenItFails) {
    const std::string body = "assert(++v[id] == 1u, \"%u\", ++v[id + 2u]); printf(\"%u\", ++v[id + 4u]);";
    for (const std::string& lesson : {glsl(body), hlsl(body)}) {
        run(lesson);
        EXPECT_EQ(numbers("v"), (Numbers{1, 1, 0, 0, 1, 1, 0, 0}));
    }
}

TEST_F(Printf, AnAssertInAMacroFailsWhereItIsUsed) {
    EXPECT_THAT(refusal(glsl("CHECK(id < 5u);\nCHECK(id == 0u);", "#define CHECK(c) assert(c)")),
                AllOf(StartsWith("k.comp:3:"),
                      HasSubstr("assert(id == 0u) failed once, at group (0, 0, 0), thread (1,")));
}

TEST_F(Printf, RepeatsForTimingPrintNothing) {
    EXPECT_EQ(said(glsl("printf(\"%u\", id);")), (Names{"0", "1"}));
    runtime.measure({3, 3});
    EXPECT_EQ(runtime.takePrinted(), "");
    runtime.advance({.frame = 1});
    EXPECT_THAT(runtime.takePrinted(), StartsWith("-- pass 'work', frame 1\n"));
}

TEST_F(Printf, TheUsersOwnAreLeftAlone) {
    const std::string own = "uint printf(uint x) { return x + 5u; }\n#define assert(x) v[id + 2u] = x";
    for (const std::string& lesson :
         {glsl("v[id] = printf(id); assert(0u + 3u);", own), hlsl("v[id] = printf(id); assert(3u);", own)}) {
        EXPECT_EQ(said(lesson), Names{});
        EXPECT_EQ(numbers("v"), (Numbers{5, 6, 3, 3, 0, 0, 0, 0}));
    }
    EXPECT_THAT(refusal(glsl("assert(id == 0u);", "#ifndef GPULAB\n#define assert(x)\n#endif")),
                HasSubstr("assert(id == 0u) failed once"));
}

TEST_F(Printf, AKernelWithoutThemIsUnchanged) {
    for (const char* text : {"// printf(\"%d\", 1);\nuint asserted; void main() {}",
                             "void assert(bool b) {} void main() { assert(true); }"}) {
        const StageSource source = computeSourceOf(text);
        PrintSites sites;
        EXPECT_EQ(withPrinting(source, source, checkPrints(source), sites).code.text, source.code.text);
        EXPECT_TRUE(sites.places.empty());
    }
}

TEST_F(Printf, TheCheckedKernelReadsTheValuesButHasNoPrintBuffer) {
    const std::string start = "layout(local_size_x = 1) in; buffer B { uint v[]; };\nvoid main() {\n";
    const GlslCheck check = checkGlsl(computeSourceOf(start + "printf(\"%u\",\nv[9]); }"));
    ASSERT_TRUE(check.reflection);
    ASSERT_EQ(namesOf(check.reflection->blocks), Names{"B"});
    EXPECT_TRUE(check.reflection->blocks[0].access.reads);
    EXPECT_EQ(
        checkGlsl(computeSourceOf(start + "printf(\"%u\",\nv[9] + nothing); }")).diagnostics.at(0).where,
        (Location{"k.comp", 4, 8}));
}

TEST_F(Printf, AFragmentShaderPrintsAtThePickedPixel) {
    write("f.frag",
          "out float c; void main() { c = gl_FragCoord.x + 10.0 * gl_FragCoord.y;\nprintf(\"%.1f\", c); }");
    run(printingDraw);
    EXPECT_THAT(runtime.takePrinted(), HasSubstr("none is picked"));
    runtime.advance({.pixel = std::array{3, 1}});
    EXPECT_EQ(runtime.takePrinted(),
              asC("-- pass 'show'\nf.frag:2: pixel (3, 1): %.1f\n", numbers("t").at(8 * 1 + 3)));
    runtime.advance({.pixel = std::array{30, 1}});
    EXPECT_THAT(runtime.takePrinted(), HasSubstr("nothing was printed at pixel (30, 1)"));
}

TEST_F(Printf, AFragmentShadersAssertHoldsAtEveryPixel) {
    write("f.frag", "#version 310 es\nprecision mediump float; out float c;\n"
                    "void main() { c = 1.0; assert(gl_FragCoord.x < 5.0 || gl_FragCoord.y < 2.0); }");
    EXPECT_THAT(refusal(printingDraw),
                AllOf(StartsWith("f.frag:3:"), HasSubstr("failed 12 times, first at pixel (5, 2)")));
}

TEST_F(Printf, NodesPrintLevelByLevel) {
    write("g.hlsl", R"(struct Item { uint value; };
        [Shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(2, 1, 1)] [NumThreads(1, 1, 1)]
        [NodeIsProgramEntry] void Entry(uint group : SV_GroupID, [MaxRecords(1)] NodeOutput<Item> Leaf) {
            printf("sends");
            ThreadNodeOutputRecords<Item> sent = Leaf.GetThreadNodeOutputRecords(1);
            sent.Get().value = 9 - group;
            sent.OutputComplete();
        }
        [Shader("node")] [NodeLaunch("thread")] void Leaf(ThreadNodeInputRecord<Item> item) {
            printf("got %u", item.Get().value);
            assert(item.Get().value != 9, "nine");
        })");
    EXPECT_THAT(refusal(R"("resources": {}, "passes": [{"graph": "g.hlsl"}])"),
                AllOf(StartsWith("g.hlsl:11:"), HasSubstr("failed once, at node Leaf in pass 'g': nine")));
    EXPECT_EQ(runtime.takePrinted(), "-- pass 'g'\n"
                                     "g.hlsl:4: node Entry, group (0, 0, 0), thread (0, 0, 0): sends\n"
                                     "g.hlsl:4: node Entry, group (1, 0, 0), thread (0, 0, 0): sends\n"
                                     "g.hlsl:10: node Leaf: got 8\n"
                                     "g.hlsl:10: node Leaf: got 9\n");
}

TEST_F(Printf, ADispatchInPartsKeepsItsGroupIds) {
    EXPECT_THAT(refusal(glsl("assert(id != 139999u);", "", 140000)),
                HasSubstr("group (69999, 0, 0), thread (1,"));
}

} // namespace
} // namespace gpulab::test
