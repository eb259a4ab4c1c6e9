#include "base/files.h"
#include "base/paths.h"
#include "fixture/runtime_fixture.h"
#include "runtime/devices.h"
#include "support/systems.h"

#include <filesystem>

namespace gpulab::test {
namespace {

using testing::Contains;
using testing::Not;

const Names kernelExtensions{"comp", "hlsl", "cl"};

/// The lesson is in `lesson/`. Beside it, `lesson-2/` has marker files, whose value is 7.
class Confinement : public RuntimeFixture {
protected:
    Confinement() {
        request.path = folder.path("lesson");
        write("lesson-2/value.h", "#define VALUE 7\n");
        write("lesson-2/value.csv", "7\n");
        write("lesson-2/notes.md", "marker\n");
        write("lesson-2/k.comp", kernel("comp", "#define VALUE 7"));
    }

    /// It stores VALUE. `preamble` starts on line 1.
    static std::string kernel(const std::string& extension, const std::string& preamble) {
        return preamble + "\n" +
               (extension == "cl" ? "kernel void k(global int* o) { o[0] = VALUE; }"
                : extension == "hlsl"
                    ? "RWStructuredBuffer<int> o;\n[numthreads(1, 1, 1)] void k() { o[0] = VALUE; }"
                    : "layout(local_size_x = 1) in;\nbuffer O { int o[]; };\n"
                      "void main() { o[0] = VALUE; }");
    }

    void link(const std::string& name, const std::string& target) const {
        makeFolders(folderOf(folder.path(name)));
        std::filesystem::create_symlink(target, folder.path(name));
    }

    /// The value in `o`, or the error.
    std::string outcome(const std::string& keys) {
        write("lesson/lesson.json", "{\"format\": 1,\n" + keys + "}");
        report = runtime.load(request);
        if (report.fault != Fault::None)
            return replaceAll(messages(), realPath(folder.path()) + "/", "");
        runtime.advance({});
        return fmt::format("{}", numbers("o")[0]);
    }

    std::string withKernel(const std::string& name) {
        return outcome(
            R"("resources": {"o": {"buffer": "int", "count": 1}}, "passes": [{"threads": 1, "compute": )" +
            jsonString(name) + "}]");
    }

    std::string withData(const std::string& name, const std::string& moreKeys = "") {
        return outcome(moreKeys + R"("passes": [], "resources": {"o": {"buffer": "int", "file": )" +
                       jsonString(name) + "}}");
    }

    std::string withPreamble(const std::string& extension, const std::string& preamble) {
        write("lesson/k." + extension, kernel(extension, preamble));
        return withKernel("k." + extension);
    }

    std::string including(const std::string& extension, const std::string& name) {
        return withPreamble(extension, "\n#include \"" + name + "\"");
    }

    void expectRefusal(const std::string& message, const std::string& place, const std::string& file) const {
        EXPECT_THAT(message,
                    AllOf(StartsWith(place + ":"), HasSubstr("lesson-2/" + file),
                          HasSubstr("outside the lesson's folder"), HasSubstr("--allow lesson-2\n")));
        EXPECT_EQ(report.fault, Fault::Input);
        EXPECT_EQ(report.refusedFolder, realPath(folder.path("lesson-2")));
        EXPECT_THAT(report.watched, Not(Contains(HasSubstr("lesson-2"))));
    }

    /// Each spelling of a marker file's path.
    Names waysOutTo(const std::string& file) const {
        Names ways{"../lesson-2/" + file, "..\\lesson-2\\" + file, folder.path("lesson-2/" + file),
                   "sub/../../LESSON-2/" + file};
        if (onWindows)
            return ways;
        link("lesson/link-" + file, "../lesson-2/" + file);
        link("lesson/way-to-" + file, folder.path("lesson-2"));
        ways.insert(ways.end(), {"link-" + file, "way-to-" + file + "/" + file});
        return ways;
    }
};

TEST_F(Confinement, NoIncludeLeadsOutUntilTheUserAllowsIt) {
    const Names ways = waysOutTo("value.h");
    for (const std::string& extension : kernelExtensions) {
        SCOPED_TRACE(extension);
        request.allowed.clear();
        for (const std::string& way : ways)
            expectRefusal(including(extension, way), "lesson/k." + extension + ":2", "value.h");
        request.allowed = {folder.path("lesson-2")};
        EXPECT_EQ(including(extension, ways[0]), "7");
    }
}

TEST_F(Confinement, NoFileOfLessonJsonLeadsOut) {
    write("lesson/own.csv", "1\n");
    for (const std::string& way : waysOutTo("k.comp"))
        expectRefusal(withKernel(way), "lesson/lesson.json:2", "k.comp");
    for (const std::string& way : waysOutTo("value.csv"))
        expectRefusal(withData(way), "lesson/lesson.json:2", "value.csv");
    for (const std::string& way : waysOutTo("notes.md"))
        for (const char* keys : {R"("text": @,)", R"("recorded": @,)", R"("open": [@],)",
                                 R"("tasks": [{"id": "a", "title": "A", "place": {"file": @},
                                               "check": {"compare": "o"}}],)"})
            expectRefusal(withData("own.csv", replaceAll(keys, "@", jsonString(way))), "lesson/lesson.json:2",
                          "notes.md");
    request.allowed = {folder.path()};
    EXPECT_EQ(withKernel(onWindows ? "../lesson-2/k.comp" : "link-k.comp"), "7");
    EXPECT_EQ(withData("../lesson-2/value.csv", R"("text": "../lesson-2/notes.md",)"), "7");
    EXPECT_EQ(report.lesson->text, "marker\n");
}

TEST_F(Confinement, ASolutionIsHeldToItToo) {
    NEEDS_LINUX("symbolic links");
    write("lesson/value.h", "#define VALUE 1\n");
    write("lesson/value.csv", "1\n");
    link("lesson/solution", "../lesson-2");
    EXPECT_EQ(withData("value.csv"), "1");
    request.solution = true;
    expectRefusal(withData("value.csv"), "lesson/lesson.json:2", "value.csv");
    expectRefusal(including("hlsl", "value.h"), "lesson/k.hlsl:2", "value.h");
    expectRefusal(including("comp", "value.h"), "lesson/lesson.json:2", "k.comp");
}

TEST_F(Confinement, LinksWithinItAndToItAreFine) {
    NEEDS_LINUX("symbolic links");
    write("lesson/lib/value.h", "#define VALUE 3\n");
    link("lesson/value.h", "lib/value.h");
    link("shortcut", "lesson");
    request.path = folder.path("shortcut");
    EXPECT_EQ(including("comp", "value.h"), "3");
    EXPECT_EQ(including("comp", "../lesson/lib/value.h"), "3");
    EXPECT_EQ(withPreamble("comp", "#include \"transform.glsl\"\n#define VALUE 4"), "4");
}

TEST_F(Confinement, TheUsersOwnChoicesAreNotBounded) {
    request.inputs["o"] = folder.path("lesson-2/value.csv");
    EXPECT_EQ(withData("../replaced.csv"), "7");
    request.inputs.clear();
    runBare("lesson/bare.comp", kernel("comp", "#include \"../lesson-2/value.h\""));
    EXPECT_EQ(numbers("o")[0], 7);
}

TEST_F(Confinement, ALinkIsJudgedByWhereAWriteWouldGo) {
    NEEDS_LINUX("symbolic links");
    link("lesson/new.comp", "../lesson-2/not-there-yet.comp");
    link("lesson/loop", "loop");
    const Boundary boundary(folder.path("lesson"), {});
    EXPECT_TRUE(boundary.admits(folder.path("lesson/sub/not-there-yet.comp")));
    EXPECT_FALSE(boundary.admits(folder.path("lesson/new.comp")));
    EXPECT_FALSE(boundary.admits(folder.path("lesson/..") + '\0' + "/x"));
    EXPECT_FALSE(boundary.admits(shippedPath("shaders/include/../loop_guard.glsl")));
    EXPECT_THAT(withKernel("loop"), HasSubstr("links form a loop"));
}

TEST_F(Confinement, AStrayHeaderAboveTheLessonGivesWayToTheShippedOne) {
    write("Common.h", "#error the stray one\n");
    EXPECT_EQ(withPreamble("hlsl", "#include \"Common.h\"\n#define VALUE 2"), "2");
    EXPECT_THAT(messages(), AllOf(HasSubstr("k.hlsl:1:10: warning"), HasSubstr("--allow")));
    request.allowed = {folder.path()};
    EXPECT_THAT(including("hlsl", "Common.h"), HasSubstr("the stray one"));
}

TEST_F(Confinement, TheOpenClCompilerOpensNoFileByItself) {
    if (!devices().openCl())
        GTEST_SKIP() << "there is no OpenCL device";
    const std::string file = jsonString(folder.path("lesson-2/value.h"));
    for (const char* start : {"#include \\\n", "#inc\\\nlude ", "#include_next ", "#import ", "%:include ",
                              "\f#include ", "# /*\n*/ include "}) {
        EXPECT_THAT(withPreamble("cl", start + file),
                    AllOf(StartsWith("lesson/k.cl:"), testing::AnyOf(HasSubstr("cannot leave an include"),
                                                                     HasSubstr("outside the lesson's folder"),
                                                                     HasSubstr("unknown directive"))))
            << start;
        EXPECT_NE(report.fault, Fault::None);
    }
    EXPECT_EQ(withPreamble("cl", "// #include \"a\"\n/*\n#import \"b\" */\n#if 0\n#import \"c\"\n#endif\n"
                                 "#define VALUE sizeof(\"#include\")"),
              "9");
}

TEST_F(Confinement, OnACpuAnOpenClKernelBringsNoNativeCode) {
    if (!devices().openCl() || !devices().openCl()->capabilities().runsNativeCode)
        GTEST_SKIP() << "OpenCL does not run on the CPU";
    for (const char* code :
         {"\nvoid f() { __asm__(\"\"); }", "#define JOIN(a, b) a##b\nvoid f() { JOIN(__as, m)(\"\"); }",
          "\nint f(void) __asm(\"other\");"}) {
        EXPECT_THAT(withPreamble("cl", code + std::string("\n#define VALUE 1")),
                    AllOf(StartsWith("lesson/k.cl:2:"), HasSubstr("inline assembly")));
        EXPECT_EQ(report.fault, Fault::Input);
    }
    EXPECT_THAT(withPreamble("cl", "\nint getpid(void);\n#define VALUE getpid()"),
                AllOf(StartsWith("lesson/k.cl:2:"), HasSubstr("'getpid' is declared but never defined")));
    EXPECT_EQ(
        withPreamble("cl", "#ifdef GPULAB_OPENCL_NVIDIA\nvoid f() { asm(\"\"); }\n#endif\n#define VALUE 5"),
        "5");
}

using Spelling = Confinement;

TEST_F(Spelling, SlashesAndCaseDoNotCountInIncludes) {
    const std::string real = folder.write("lesson/Lib/Größe Ä.h", "#define VALUE 3\n");
    for (const std::string& extension : kernelExtensions) {
        if (extension == "cl" && !devices().openCl())
            continue;
        request.unsaved.clear();
        EXPECT_EQ(including(extension, ".\\lib\\GRÖßE ä.H"), "3") << extension;
        EXPECT_THAT(report.watched, Contains(real));
        request.unsaved[real] = "#define VALUE 4\n";
        EXPECT_EQ(including(extension, "LIB/größe ä.h"), "4") << extension;
    }
}

TEST_F(Spelling, SlashesAndCaseDoNotCountInLessonJson) {
    const std::string real = folder.write("lesson/Src/Sum.comp", kernel("comp", "#define VALUE 3"));
    write("lesson/solution/Src/Sum.comp", kernel("comp", "#include \"HELP.h\""));
    write("lesson/solution/Src/Help.h", "#define VALUE 9\n");
    write("lesson/Data/One.csv", "6\n");
    write("lesson/Docs/README.md", "words\n");
    EXPECT_EQ(withKernel("src\\SUM.COMP"), "3");
    EXPECT_EQ(report.lesson->open, Names{real});
    EXPECT_EQ(withData("data\\one.CSV", R"("text": "docs\\readme.md",)"), "6");
    EXPECT_EQ(report.lesson->text, "words\n");
    request.solution = true;
    EXPECT_EQ(withKernel("src\\SUM.COMP"), "9");
}

TEST_F(Spelling, TheExactNameWinsAndTwoOthersAreAmbiguous) {
    NEEDS_LINUX("names that differ only in letter case");
    for (const auto& [name, value] : {std::pair{"ab", 1}, {"Ab", 2}}) {
        write(fmt::format("lesson/{}.h", name), fmt::format("#define VALUE {}\n", value));
        write(fmt::format("lesson/{}.csv", name), std::to_string(value));
    }
    for (const char* extension : {"comp", "hlsl"}) {
        EXPECT_EQ(including(extension, "ab.h"), "1");
        EXPECT_EQ(including(extension, "Ab.h"), "2");
        EXPECT_THAT(
            including(extension, "AB.h"),
            AllOf(HasSubstr(":2:"), HasSubstr("ambiguous: it could be 'lesson/Ab.h' or 'lesson/ab.h'")));
    }
    EXPECT_EQ(withData("Ab.csv"), "2");
    EXPECT_THAT(withData("AB.csv"), AllOf(StartsWith("lesson/lesson.json:2:"), HasSubstr("ambiguous")));
}

} // namespace
} // namespace gpulab::test
