// What the window remembers from one frame may be gone by the next.
#include "child.h"
#include "device/gl/context.h"
#include "sample_lessons.h"
#include "ui/host/canvas.h"
#include "ui/host/input_queue.h"

#include <gtest/gtest.h>

namespace gpulab::test {
namespace {

/// The application off screen, so that a test decides what happens between two frames.
class StaleState : public testing::Test {
protected:
    StaleState() {
        EXPECT_TRUE(runUntil([&] { return open().settled(); }));
    }

    LessonSession& open() const { return *app.session(); }

    void frame(KeyEvents keys = {}) {
        app.shell.keys = std::move(keys);
        canvas.build(app, {1200, 700}, 1);
    }

    bool runUntil(const std::function<bool()>& condition) {
        return eventually([&] {
            app.poll();
            frame();
            return condition();
        });
    }

    ImVec2 middleOfView(std::size_t view) const { return app.boxOf({Shot::Part::OneView, view}).centre(); }

    void click(ImVec2 point) {
        input.push({.kind = InputEvent::Kind::Move, .position = point});
        for (const bool down : {true, false})
            input.push({.kind = InputEvent::Kind::Button, .down = down});
        while (input.busy())
            frame(input.feed(ImGui::GetIO()).keys);
    }

    TempFolder folder;
    gl::Context context{"software"};
    Canvas canvas;
    InputQueue input;
    App app{{.load = {writePaintLesson(folder)}, .device = "software", .hangSeconds = 30}, {}, false};
};

TEST_F(StaleState, MenusActOnAViewThatExistsWhileTheViewsAreHidden) {
    frame({withCtrl('T')});
    frame({withCtrl('T')});
    frame();
    ASSERT_EQ(open().views.size(), 4U);
    click(middleOfView(3));
    open().views[0].hex = true;
    frame({withCtrl('2')});
    for (const std::size_t left : {3U, 2U, 1U, 1U}) {
        frame({withCtrl('W', true)});
        ASSERT_EQ(open().views.size(), left);
        EXPECT_TRUE(open().views[0].hex);
    }
    frame({withCtrl('G', true)}); // It looks the view up with a check of the bounds.
}

TEST_F(StaleState, AFileDroppedWhereAHiddenViewWasGoesToTheLessonsInput) {
    folder.write("paint/lesson.json", replaceAll(readFile(folder.path("paint/lesson.json")), R"("photo": {)",
                                                 R"("spare": { "texture": "rgba8", "file": "photo.tga" },
                                                    "photo": {)"));
    ASSERT_TRUE(runUntil([&] { return open().resource("spare") != nullptr; }));
    const ImVec2 photo = middleOfView(1);
    const std::string file = folder.path("paint/photo.tga");
    app.drop(file, photo);
    EXPECT_TRUE(open().request.inputs.contains("photo"));

    open().request.inputs.clear();
    frame({withCtrl('2')});
    app.drop(file, photo);
    EXPECT_FALSE(open().request.inputs.contains("photo"));
    EXPECT_TRUE(open().request.inputs.contains("spare"));
}

TEST_F(StaleState, TextTypedWhileASwitchWaitsForAnExportIsAskedAbout) {
    open().worker.exportRaw({{"picture"}, folder.path("picture.npy")});
    app.shell.openPath = writeRiskyLesson(folder, "");
    frame();
    open().documents.current()->editor().buffer().insert("// mine\n");
    ASSERT_TRUE(runUntil([&] { return !open().worker.exporting(); }));
    for (int i = 0; i < 3; ++i)
        runUntil([] { return true; });
    ASSERT_EQ(open().lesson().title, "Paint");

    frame({{Key::Enter}});
    ASSERT_TRUE(runUntil([&] { return open().lesson().title == "Risky"; }));
    EXPECT_TRUE(readFile(folder.path("paint/paint.frag")).starts_with("// mine\n"));
}

TEST_F(StaleState, ALessonOutlivesTheFileDialogueThatRefersToIt) {
    open().worker.exportRaw({{"picture"}, folder.path("picture.npy")});
    app.shell.openPath = writeRiskyLesson(folder, "");
    frame();
    frame({withCtrl('I')});
    ASSERT_TRUE(runUntil([&] { return !open().worker.exporting(); }));
    for (int i = 0; i < 3; ++i)
        runUntil([] { return true; });
    ASSERT_EQ(open().lesson().title, "Paint");

    frame({{Key::Escape}});
    EXPECT_TRUE(runUntil([&] { return open().lesson().title == "Risky"; }));
}

} // namespace
} // namespace gpulab::test
