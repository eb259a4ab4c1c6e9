#include "base/files.h"
#include "child.h"
#include "sample_lessons.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

TEST(Figures, OneThatCannotBeShownIsAWarningAtItsLine) {
    const TempFolder home;
    writePaintLesson(home);
    home.write("paint/lesson.json", replaceAll(readFile(home.path("paint/lesson.json")), "\"title\"",
                                               "\"text\": \"lesson.md\", \"title\""));
    home.write("paint/cut.png", "\x89PNG");
    home.write("paint/lesson.md", "![good](photo.tga)\n\n![a](gone.png)\n\n![b](cut.png)\n");
    const Outcome outcome = runToEnd(
        {GPULAB_BINARY, "screenshot", "paint", "-o", "shot.png", "--window", "800x500"}, home.path());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err,
                testing::HasSubstr("lesson.md:3: warning: the figure 'gone.png' is not shown: "));
    EXPECT_THAT(outcome.err, testing::HasSubstr("lesson.md:5: warning: the figure 'cut.png' is not shown: "));
    EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("photo.tga")));
}

} // namespace
} // namespace gpulab::test
