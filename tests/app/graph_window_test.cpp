#include "model/graph_layout.h"
#include "window_fixture.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::HasSubstr;

/// Level 1 paints a red band, clear of the badges. Level 2 paints three below it: green, or blue while W is
/// held.
constexpr const char* bands = R"(RWTexture2D<float4> RenderTarget : register(u0);
cbuffer Constants : register(b0) { uint2 RenderSize; float2 MousePosition; uint InputState; float Time; };
static const float4 top = float4(1, 0, 0, 1);
struct Band { uint row; int tag; };
void paint(uint row, float4 colour) {
    for (uint y = 0; y < 64; ++y)
        for (uint x = 0; x < 128; ++x)
            RenderTarget[uint2(x, 128 + 64 * row + y)] = colour;
}

[Shader("node")] [NodeLaunch("thread")]
void Entry([MaxRecords(3)] NodeOutput<Band> Stripe) {
    paint(0, top);
    ThreadNodeOutputRecords<Band> bands = Stripe.GetThreadNodeOutputRecords(3);
    for (int i = 0; i < 3; ++i) {
        bands.Get(i).row = i + 1;
        bands.Get(i).tag = -10 * (i + 1);
    }
    bands.OutputComplete();
}

[Shader("node")] [NodeLaunch("thread")]
void Stripe(ThreadNodeInputRecord<Band> band) {
    if (InputState == 256) paint(band.Get().row, float4(0, 0, 1, 1));
    else if (InputState == 4) paint(band.Get().row, float4(0, 1, 1, 1));
    else paint(band.Get().row, float4(0, 1, 0, 1));
}
)";

class GraphWindow : public Window {
protected:
    testing::AssertionResult startBands() {
        start(home.write("bands.hlsl", bands));
        return shows({red, green});
    }

    void pointAt(Point point) const {
        screen.xdotool({"mousemove", std::to_string(point.x), std::to_string(point.y)});
    }

    /// Lets the graph fill the window, which centres its one edge, and clicks this far right of that.
    void clickInGraph(float offset) {
        press({"ctrl+6"});
        ASSERT_TRUE(shows({}));
        constexpr int barsAbove = 64;
        constexpr int barBelow = 24;
        pointAt({windowWidth / 2 + static_cast<int>(offset), (windowHeight + barsAbove - barBelow) / 2});
        screen.xdotool({"click", "1"});
    }
};

TEST_F(GraphWindow, ABareFileOpensAndReloadsFromTheEditorAndFromDisk) {
    ASSERT_TRUE(startBands());
    saveByRename("bands.hlsl", "float4(1, 0, 0, 1)", "float4(1, 0, 1, 1)");
    ASSERT_TRUE(shows({magenta, green}));
    retypeLine(3, "static const float4 top = nonsense;");
    ASSERT_TRUE(titled("*bands.hlsl (error at bands.hlsl:3)"));
    EXPECT_TRUE(shows({magenta, green}));
    retypeLine(3, "static const float4 top = float4(1, 1, 0, 1);");
    EXPECT_TRUE(shows({yellow, green}));
}

TEST_F(GraphWindow, SteppingBuildsThePicture) {
    ASSERT_TRUE(startBands());
    press({"F11"});
    ASSERT_TRUE(shows({red}));
    press({"shift+F11"});
    ASSERT_TRUE(shows({}));
    press({"F11"});
    ASSERT_TRUE(shows({red}));
    press({"ctrl+F11"});
    EXPECT_TRUE(shows({red, green}));
}

TEST_F(GraphWindow, ClickingAnEdgeGivesItsRecords) {
    ASSERT_TRUE(startBands());
    clickInGraph(0);
    answer("ctrl+shift+e", home.path("records.csv"));
    ASSERT_TRUE(until([&] { return isFile(home.path("records.csv")); }));
    EXPECT_THAT(contents("records.csv"), HasSubstr("1,-10\n2,-20\n3,-30\n"));
}

TEST_F(GraphWindow, ClickingANodeGoesToItsSource) {
    ASSERT_TRUE(startBands());
    clickInGraph(GraphLayout::cardSize.x * 0.75F);
    ASSERT_TRUE(shows({red, green}));
    press({"End"});
    type(" // here");
    press({"ctrl+s"});
    EXPECT_TRUE(until([&] { return contents("bands.hlsl") != bands; }));
    EXPECT_THAT(contents("bands.hlsl"), HasSubstr("<Band> band) { // here\n"));
}

TEST_F(GraphWindow, KeysAndButtonsOverThePictureReachTheGraphUnlessTheEditorHasTheFocus) {
    ASSERT_TRUE(startBands());
    pointAt(screen.pixels().centreOf(red));
    screen.xdotool({"keydown", "w"});
    ASSERT_TRUE(titled("*bands.hlsl (error at bands.hlsl:1)"));
    screen.xdotool({"keyup", "w"});
    retypeLine(1, "RWTexture2D<float4> RenderTarget;");
    ASSERT_TRUE(titled("*bands.hlsl"));

    screen.xdotool({"click", "1", "keydown", "w"});
    ASSERT_TRUE(shows({red, blue}));
    screen.xdotool({"keyup", "w", "mousedown", "3"});
    ASSERT_TRUE(shows({red, cyan}));
    screen.xdotool({"mouseup", "3"});
    EXPECT_TRUE(shows({red, green}));
}

} // namespace
} // namespace gpulab::test
