#include "model/background_sanitizer.h"
#include "model/sanitizer_run.h"
#include "model/thread_inspector.h"
#include "sim/kernel.h"
#include "window_fixture.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

constexpr int tileWriteLine = 7;
constexpr int tileBarrierLine = 8;
constexpr int tileReadLine = 9;
constexpr int tileStoreLine = 10;

/// Each of two groups of 8 reverses its thread's numbers through shared memory.
std::string writeReversal(const TempFolder& folder, bool barrier) {
    folder.write("lesson/k.comp", fmt::format(R"(#version 450
layout(local_size_x = 8) in;
buffer Result {{ uint result[]; }};
shared uint tile[8];
void main() {{
    uint me = gl_LocalInvocationID.x;
    tile[me] = gl_GlobalInvocationID.x;
    {}
    uint value = tile[7u - me];
    result[gl_GlobalInvocationID.x] = value;
}}
)",
                                              barrier ? "barrier();" : ""));
    return folder.write("lesson/lesson.json", R"({"format": 1, "open": ["k.comp"],
        "resources": {"result": {"buffer": "uint", "count": 16}},
        "passes": [{"name": "reverse", "compute": "k.comp", "groups": 2}]})");
}

class Debugging : public testing::Test {
protected:
    void open(const std::string& path) {
        session.emplace(LaunchOptions{.load = {path}, .device = "software", .hangSeconds = 60});
        sanitizer.emplace(*session);
        inspector.emplace(*session);
        settle();
    }

    void settle() {
        eventually([&] {
            session->poll();
            sanitizer->poll();
            inspector->poll();
            return !session->worker.waiting() && !sanitizer->running() && !inspector->busy();
        });
    }

    CodeEditor& editor() { return session->documents.current()->editor(); }
    int line() const { return inspector->cursor().where().line; }
    std::string valueOf(const std::string& name) const {
        const sim::Trace& trace = inspector->trace();
        for (const std::uint32_t variable : inspector->cursor().stack()[0].variables)
            if (trace.variables[variable].name == name)
                return inspector->cursor().value(variable, trace.thread.lane);
        return "out of scope";
    }

    TempFolder folder;
    std::optional<LessonSession> session;
    std::optional<SanitizerRun> sanitizer;
    std::optional<ThreadInspector> inspector;
};

TEST_F(Debugging, ARaceMarksBothLinesUntilAnEditAndItsFixIsClean) {
    open(writeReversal(folder, false));
    sanitizer->start();
    settle();
    ASSERT_EQ(sanitizer->result().report.findings.size(), 1U);
    EXPECT_FALSE(sanitizer->clean());
    std::vector<int> lines;
    for (const Diagnostic& mark : sanitizer->marks())
        lines.push_back(mark.where.line);
    EXPECT_THAT(lines, testing::UnorderedElementsAre(tileWriteLine, tileReadLine));

    const sim::Finding& race = sanitizer->result().report.findings[0];
    inspector->inspect(sanitizer->snapshot(), sanitizer->result().foundIn[0], race.acts[0], race.element);
    settle();
    ASSERT_TRUE(inspector->shown()) << inspector->takeFailure();
    EXPECT_EQ(line(), tileReadLine);

    editor().goTo(tileBarrierLine, 1);
    editor().buffer().insert("barrier();");
    settle();
    EXPECT_TRUE(sanitizer->snapshot().stale());
    EXPECT_TRUE(inspector->stale());
    EXPECT_THAT(sanitizer->marks(), testing::IsEmpty());

    // The fix is not saved, and the live worker may not have it yet.
    sanitizer->start();
    settle();
    EXPECT_TRUE(sanitizer->clean());
    EXPECT_FALSE(sanitizer->snapshot().stale());
}

TEST_F(Debugging, APickedElementLeadsToItsThreadWhichStepsBothWays) {
    open(writeReversal(folder, true));
    inspector->findWriter({"result"}, 10);
    settle();
    ASSERT_TRUE(inspector->shown()) << inspector->takeFailure();
    EXPECT_EQ(toString(inspector->trace().thread), "thread 2 of group 1");
    EXPECT_EQ(line(), tileStoreLine);
    EXPECT_EQ(valueOf("value"), "13");

    inspector->stepOver(-1);
    EXPECT_EQ(line(), tileReadLine);
    EXPECT_NE(valueOf("value"), "13");
    editor().marks().toggle(tileWriteLine);
    inspector->resume(-1);
    EXPECT_EQ(line(), tileWriteLine);
    editor().marks().toggle(tileStoreLine);
    inspector->resume(1);
    EXPECT_EQ(line(), tileStoreLine);

    inspector->switchTo(inspector->dispatch().id, 0, 1);
    settle();
    EXPECT_EQ(line(), tileStoreLine);
    EXPECT_EQ(valueOf("value"), "6");
}

TEST_F(Debugging, AShadertoyPixelHasAThread) {
    open(folder.write("a.frag",
                      "void mainImage(out vec4 colour, vec2 at) {\nfloat x = at.x;\ncolour = vec4(x);\n}"));
    sanitizer->start();
    settle();
    EXPECT_TRUE(sanitizer->clean());
    inspector->findWriter(session->views.at(0).probe, 21);
    settle();
    ASSERT_TRUE(inspector->shown());
    EXPECT_EQ(line(), 3);
    EXPECT_EQ(valueOf("x"), "21.5");
    inspector->switchTo(inspector->dispatch().id, 2, sim::laneInTile(5, 3));
    settle();
    EXPECT_EQ(inspector->trace().thread.thread, (sim::Uint3{37, 3, 0}));
}

TEST_F(Debugging, APassWithAVertexStageIsNotCheckedAndHasNoThread) {
    folder.write("l/a.vert", "void main() { gl_Position = vec4(0, 0, 0, 1); }");
    folder.write("l/a.frag", "out vec4 colour;\nvoid main() { colour = vec4(1.0); }\n");
    open(folder.write("l/lesson.json",
                      R"({"format": 1, "resources": {"t": {"texture": "rgba8", "size": [2, 2]}},
        "passes": [{"vertex": "a.vert", "fragment": "a.frag", "target": "t", "draw": {"count": 3}}]})"));
    sanitizer->start();
    settle();
    EXPECT_FALSE(sanitizer->clean());
    ASSERT_EQ(sanitizer->result().report.coverage.size(), 1U);
    EXPECT_EQ(sanitizer->result().report.coverage[0].state, sim::Coverage::State::NotChecked);

    inspector->findWriter(session->views.at(0).probe, 0);
    settle();
    EXPECT_FALSE(inspector->shown());
    EXPECT_NE(inspector->takeFailure(), "");
}

using DebuggerWindow = Window;

TEST_F(DebuggerWindow, ShiftClickOpensTheThreadAndStepsMoveTheMarkedLine) {
    home.write("lesson/k.comp", R"(#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) writeonly uniform image2D picture;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 colour = vec4(0.0, 0.0, 1.0, 1.0);
    imageStore(picture, at, colour);
}
)");
    start(home.write("lesson/lesson.json", R"({"format": 1, "open": ["k.comp"],
        "resources": {"picture": {"texture": "rgba8", "size": [16, 16]}},
        "passes": [{"compute": "k.comp", "groups": [2, 2]}]})"));
    ASSERT_TRUE(shows({blue}));
    // The top of the band across the editor, which is now at the window's left edge.
    const auto markedRow = [&] {
        constexpr Rgb band = 0x234b4a;
        const Pixels pixels = screen.pixels();
        for (int y = 70; y < pixels.height; ++y)
            if (pixels.values[y * pixels.width + 2] == band)
                return y;
        return 0;
    };
    const Point centre = screen.pixels().centreOf(blue);
    screen.xdotool({"mousemove", std::to_string(centre.x), std::to_string(centre.y), "keydown", "shift",
                    "click", "1", "keyup", "shift"});
    int store = 0;
    ASSERT_TRUE(until([&] { return (store = markedRow()) > 0; }));
    press({"alt+Left"});
    ASSERT_TRUE(until([&] {
        const int row = markedRow();
        return row > 0 && row < store;
    }));
    press({"alt+Right"});
    ASSERT_TRUE(until([&] { return markedRow() == store; }));
    press({"ctrl+shift+x"});
    EXPECT_TRUE(until([&] { return markedRow() == 0; }));
}

TEST(BackgroundSanitizing, FindsAFaultUnaskedAndForgetsItOnceMended) {
    const TempFolder folder;
    const LaunchOptions options{.load = {writeReversal(folder, false)},
                                .device = "software",
                                .hangSeconds = 60,
                                .sanitizesEdits = true};
    LessonSession session(options);
    BackgroundSanitizer background(session, options);
    int redraws = 0;
    const auto settle = [&](std::uint64_t loads) {
        return eventually([&] {
            session.poll();
            redraws += background.poll();
            return session.loads() >= loads && !background.busy();
        });
    };
    ASSERT_TRUE(settle(1));
    EXPECT_EQ(background.findings().at(0).where.line, tileReadLine);
    EXPECT_FALSE(session.stale());

    const std::uint64_t loads = session.loads();
    writeReversal(folder, true);
    session.files.reload();
    redraws = 0;
    ASSERT_TRUE(settle(loads + 1));
    EXPECT_EQ(background.findings(), Diagnostics{});
    EXPECT_EQ(redraws, 1);
}

} // namespace
} // namespace gpulab::test
