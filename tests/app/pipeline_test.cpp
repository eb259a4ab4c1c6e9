#include "base/files.h"
#include "base/paths.h"
#include "child.h"
#include "lesson/catalog.h"
#include "lesson/workspace.h"
#include "model/lesson_folder.h"
#include "model/lesson_session.h"
#include "tutor_lesson.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::HasSubstr;

class PipelineEdits : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_TRUE(loadsAfter([&] { session.files.reload(); }));
    }

    testing::AssertionResult loadsAfter(const std::function<void()>& edit) {
        const std::uint64_t before = session.loads();
        edit();
        eventually([&] {
            session.poll();
            return session.loads() > before && session.settled();
        });
        return testing::AssertionResult(!session.stale())
               << (session.stale() ? toString(session.diagnostics().at(0)) : "");
    }
    std::string text() { return session.documents.load(file).editor().buffer().text(); }

    TempFolder home;
    std::string folder = writeTaskLesson(home);
    std::string file = folder + "/lesson.json";
    LessonSession session{{.load = {.path = file, .strict = false}, .device = "software", .hangSeconds = 30}};
    LessonEditor pipeline{session};
};

TEST_F(PipelineEdits, RenamingKeepsTheLessonRunningAndUndoGivesTheTextBack) {
    const std::string before = text();
    EXPECT_TRUE(loadsAfter([&] { pipeline.rename({"resources", "squares"}, "powers"); }));
    EXPECT_TRUE(loadsAfter([&] { pipeline.rename({"params", "n"}, "total"); }));
    EXPECT_TRUE(loadsAfter([&] { pipeline.rename({"passes", "1"}, "raise"); }));
    EXPECT_EQ(session.lesson().passes.at(1).writes, Names{"powers"});
    for (const char* part :
         {R"("count": "total")", R"({ "total": 1003 })", R"("compare": ["powers"])", R"("pass": "raise")"})
        EXPECT_THAT(text(), HasSubstr(part));
    EXPECT_THROW(pipeline.rename({"params", "glow"}, "picture"), Error);
    for (int step = 0; step < 3; ++step)
        pipeline.undo();
    EXPECT_EQ(text(), before);
}

TEST_F(PipelineEdits, EveryFieldOfTheFormWritesBackWhatItShows) {
    const std::string before = pipeline.json().dump();
    for (const JsonPath& entry : {JsonPath{"tasks", "0"},
                                  {"tasks", "1"},
                                  {"passes", "1"},
                                  {"resources", "picture"},
                                  {"params", "glow"}})
        for (const LessonEditor::Setting& setting : pipeline.settingsOf(entry))
            pipeline.set(entry, setting);
    EXPECT_EQ(pipeline.json().dump(), before);
}

TEST_F(PipelineEdits, ARenamedFileTakesItsSolutionAndMentionsAlong) {
    // The speed goal now names the pass by its file.
    ASSERT_TRUE(loadsAfter([&] { pipeline.set({"passes", "1"}, {"name", ""}); }));
    EXPECT_THROW(renameLessonFile(session, pipeline, folder + "/square.comp", "../out.comp"), Error);
    EXPECT_THROW(renameLessonFile(session, pipeline, folder + "/square.comp", "paint.frag"), Error);
    EXPECT_TRUE(
        loadsAfter([&] { renameLessonFile(session, pipeline, folder + "/square.comp", "power.comp"); }));
    EXPECT_EQ(listFolder(folder + "/solution"), (Names{"paint.frag", "power.comp"}));
    EXPECT_THAT(readFile(file), testing::Not(HasSubstr("square.comp")));
}

TEST_F(PipelineEdits, WithTheSolutionShownNoEditReachesAStarter) {
    ASSERT_TRUE(loadsAfter([&] { session.request.solution = true; }));
    Document& starter = session.documents.open(folder + "/paint.frag");
    starter.editor().buffer().insert("// The answer.");
    session.poll();
    EXPECT_FALSE(starter.dirty());
    EXPECT_EQ(session.documents.current()->path(), folder + "/solution/paint.frag");
}

TEST_F(PipelineEdits, APinnedVersionRunsBesideTheEditedOne) {
    ASSERT_TRUE(loadsAfter([&] { pinVersion(session, 0); }));
    TextBuffer& paint = session.documents.open(folder + "/paint.frag").editor().buffer();
    ASSERT_TRUE(
        loadsAfter([&] { paint.replaceText(replaceAll(paint.text(), "vec3(1, 0, 0)", "vec3(1, 0, 1)")); }));
    const auto blueOf = [&](std::size_t view) {
        return session.viewData(view).content.summary->statistics.channels.at(2).nonZero;
    };
    EXPECT_EQ((std::array{blueOf(0), blueOf(1), blueOf(2)}),
              (std::array<std::uint64_t, 3>{64 * 48UL, 0, 64 * 48UL}));
    EXPECT_TRUE(session.pin.ms);
    ASSERT_TRUE(loadsAfter([&] { session.request.solution = true; }));
    EXPECT_EQ(session.viewData(1).content.summary->statistics.channels.at(1).nonZero, 0U)
        << "the solution's green";
    unpin(session);
    EXPECT_EQ(session.views.size(), 1U);
}

} // namespace
} // namespace gpulab::test
