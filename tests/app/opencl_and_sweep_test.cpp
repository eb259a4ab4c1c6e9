#include "base/json.h"
#include "window_fixture.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// One pass, `poke`, that runs `statement` (line 2) on two threads over a red `picture`.
std::string writeOpenClLesson(const TempFolder& home, const std::string& statement) {
    home.write("cl/lesson.json", R"({ "format": 1, "title": "CL",
  "params": { "far": { "type": "uint", "value": 0 } },
  "resources": { "picture": { "texture": "rgba8", "size": [2, 1], "fill": [1, 0, 0, 1] } },
  "passes": [{ "name": "poke", "compute": "k.cl", "threads": 2 }] })");
    home.write("cl/k.cl", "kernel void poke(global uchar4* picture, uint far) { int i = get_global_id(0);\n" +
                              statement + "\n}\n");
    return home.path("cl");
}

Outcome run(const TempFolder& home, Words arguments, const Words& environment = {}) {
    arguments.insert(arguments.begin(), GPULAB_BINARY);
    return runToEnd(arguments, home.path(), environment);
}

TEST(OpenClCommands, PrintfGoesToStderrAndResultsToStdout) {
    const TempFolder home;
    writeOpenClLesson(home, R"(if (i == 1) printf("thread %d\n", i); picture[i].y = 255;)");
    const Outcome outcome = run(home, {"run", "cl", "--print", "picture"});
    EXPECT_EQ(outcome.out, "[[1,1,0,1],[1,1,0,1]]\n");
    EXPECT_EQ(outcome.err, "thread 1\n");
    EXPECT_THAT(run(home, {"compile", "cl/k.cl"}).out,
                AllOf(HasSubstr("kernel poke"), HasSubstr("uchar4* picture")));
}

TEST(OpenClCommands, WithoutOpenClOnlyItsLessonsStop) {
    const TempFolder home;
    writeOpenClLesson(home, "");
    Words none{"OCL_ICD_VENDORS=" + folderOf(home.write("no-vendors/README", ""))};
    EXPECT_THAT(run(home, {"run", "cl", "--json"}, none).out, HasSubstr("there is no OpenCL driver"));
    none.emplace_back("GPULAB_CLANG=/nonexistent");
    const Outcome refused = run(home, {"run", "cl"}, none);
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("lesson.json:4"), HasSubstr("pocl-opencl-icd")));
    EXPECT_EQ(run(home, {"run", "reduction"}, none).status, 0);
    EXPECT_THAT(run(home, {"info"}, none).out, HasSubstr("OpenCL: no device"));
}

TEST(Sweeps, GoOnAfterAValueThatCrashes) {
    const TempFolder home;
    writeOpenClLesson(home, "picture[i + far * 100000000000ul].y = 255;");
    const Outcome outcome =
        run(home, {"bench", "cl", "--device", "software", "--repeats", "1", "--sweep", "far=77,0", "--json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("crashed while running pass 'poke'"), HasSubstr("[2/2] far=0")));
    EXPECT_EQ(Json::parse(outcome.out, "").stringAt("best"), "0");
}

TEST_F(Window, AnOpenClKernelReloadsAndShowsItsErrors) {
    start(writeOpenClLesson(home, ""));
    ASSERT_TRUE(shows({red}));
    retypeLine(2, "picture[i].y = oops;");
    EXPECT_TRUE(titled("*CL (error at k.cl:2)"));
    retypeLine(2, "picture[i].y = 255;");
    EXPECT_TRUE(shows({yellow}));
}

TEST_F(Window, ASweepsBestValueCanBeTakenOver) {
    ASSERT_TRUE(startPaint());
    answer("F10", "1");
    EXPECT_TRUE(until([&] {
        press({"ctrl+Return"});
        return screen.pixels().shows(magenta);
    }));
}

} // namespace
} // namespace gpulab::test
