#include "base/paths.h"
#include "base/scope_exit.h"
#include "child.h"
#include "device/gl/context.h"
#include "sample_lessons.h"
#include "ui/host/canvas.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* virtualGpuEntry = "Run on the virtual GPU";

class MenuEntries : public testing::Test {
protected:
    void start(const std::string& device) {
        app.emplace(LaunchOptions{.load = {writePaintLesson(folder)}, .device = device, .hangSeconds = 30},
                    Settings{}, false);
        settle();
    }

    LessonSession& session() const { return *app->session(); }

    void settle() {
        EXPECT_TRUE(eventually([&] {
            app->poll();
            canvas.build(*app, {1200, 700}, 1);
            return session().settled() && session().request.unsaved == session().documents.overrides();
        }));
    }

    Command entry(const std::string& label) {
        const std::vector<Command> commands = commandsOf(app->menus());
        return commands.at(std::ranges::find(commands, label, &Command::label) - commands.begin());
    }

    void choose(const std::string& label) {
        ASSERT_TRUE(entry(label).enabled);
        entry(label).run();
        settle();
    }

    Document& edit(const std::string& from, const std::string& to) {
        Document& kernel = session().documents.open(folder.path("paint/paint.frag"));
        kernel.editor().buffer().replaceText(replaceAll(kernel.text(), from, to));
        settle();
        return kernel;
    }

    bool runsOnLlvmpipe() const {
        return session().device() && session().device()->name.starts_with("llvmpipe");
    }

    TempFolder folder;
    gl::Context context{"software"};
    Canvas canvas;
    std::optional<App> app;
};

TEST_F(MenuEntries, TheVirtualGpuComesAndGoesWithoutLosingTheUsersWork) {
    start("software");
    const Document& kernel = edit("vec3(1, 0, 0)", "vec3(0, 1, 1)");
    session().request.params["tint"] = "0.5";
    session().views.pop_back();
    session().views[0].hex = true;
    settle();
    EXPECT_FALSE(entry(virtualGpuEntry).checked);

    for (const bool on : {true, false}) {
        choose(virtualGpuEntry);
        EXPECT_EQ(entry(virtualGpuEntry).checked, on);
        EXPECT_EQ(session().worker.deviceName(), on ? virtualDeviceName : "software");
        EXPECT_EQ(runsOnLlvmpipe(), !on);
        EXPECT_TRUE(kernel.dirty());
        EXPECT_THAT(session().worker.sent()->load.unsaved.at(kernel.path()), HasSubstr("vec3(0, 1, 1)"));
        EXPECT_EQ(session().worker.sent()->load.params.at("tint"), "0.5");
        EXPECT_EQ(session().lesson().params.at(0).value[0], 0.5);
        ASSERT_EQ(session().views.size(), 1U);
        EXPECT_TRUE(session().views[0].hex);
    }
    EXPECT_FALSE(session().stale());
    EXPECT_TRUE(session().timings().shown());
}

TEST_F(MenuEntries, TheVirtualGpuOfTheCommandLineGivesWayToTheDefaultDeviceForLaterLessonsToo) {
    start(virtualDeviceName);
    EXPECT_TRUE(entry(virtualGpuEntry).checked);
    choose(virtualGpuEntry);
    EXPECT_FALSE(session().stale());
    app->shell.openPath = writeRiskyLesson(folder, "");
    settle();
    settle();
    EXPECT_EQ(session().lesson().title, "Risky");
    EXPECT_EQ(session().worker.deviceName(), "");
}

TEST_F(MenuEntries, ABugReportHasTheFactsAndNoKernelText) {
    const std::string before = platform::environment("XDG_STATE_HOME");
    const ScopeExit putBack([&] { platform::setEnvironment("XDG_STATE_HOME", before); });
    platform::setEnvironment("XDG_STATE_HOME", folder.path("state"));
    start("software");
    edit("vec3(1, 0, 0);", "unknownName; const int secret = 1;");
    choose("Copy details for a bug report");
    EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("it cannot be read"));

    folder.write("state/gpulab/gpulab.log", "long ago\n" + std::string(60, '\n') + "just now\n");
    choose("Copy details for a bug report");
    EXPECT_THAT(ImGui::GetClipboardText(),
                AllOf(HasSubstr(std::string("gpulab ") + version()), HasSubstr("Linux"),
                      HasSubstr("Device: llvmpipe"), HasSubstr("paint/lesson.json"),
                      HasSubstr("paint.frag:3"), HasSubstr("unknownName"), HasSubstr("just now"),
                      Not(HasSubstr("long ago")), Not(HasSubstr("secret"))));
}

} // namespace
} // namespace gpulab::test
