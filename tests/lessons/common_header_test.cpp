// The shipped Common.h, and the HLSL templates.
#include "base/paths.h"
#include "canvas.h"

#include <gmock/gmock.h>

#include <cmath>
#include <set>

namespace gpulab::test {
namespace {

using testing::ElementsAre;

constexpr Colour white{1, 1, 1};
constexpr Colour black{0, 0, 0};
constexpr Colour red{1, 0, 0};
constexpr Colour blue{0, 0, 1};

class CommonHeader : public testing::Test {
protected:
    /// Runs the statements for each `i` below `threads`. They may write 4,096 `numbers`.
    void execute(const std::string& statements, int threads = 1) {
        folder.write("lesson.json", fmt::format(R"({{"format": 1, "render": [401, 301], "resources": {{
            "RenderTarget": {{"texture": "rgba8", "fill": 1}}, "numbers": {{"buffer": "float", "count": 4096}}}},
            "passes": [{{"compute": "test.hlsl", "groups": {}}}]}})",
                                                threads));
        folder.write("test.hlsl", "#include \"Common.h\"\nRWStructuredBuffer<float> numbers;\n"
                                  "[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) {\n" +
                                      statements + "\n}\n");
        run.start();
    }

    std::vector<float> numbers(std::size_t count) {
        std::vector<float> all = run.buffer<float>("numbers");
        all.resize(count);
        return all;
    }

    TempFolder folder;
    LessonRun run{folder.path(), Version::Starter};
    Canvas expected{401, 301, white};
};

TEST(Font, HasADistinctGlyphForEachVisibleCharacter) {
    ASSERT_EQ(glyphs().size(), 128U);
    for (int code = 0; code < 128; ++code)
        EXPECT_EQ(glyphs()[code] != 0, code > ' ' && code <= '~') << code;
    EXPECT_EQ(std::set(glyphs().begin(), glyphs().end()).size(), 95U);
    // The bottom row is the lowest byte, and the left column the lowest bit.
    EXPECT_EQ(glyphs()['_'], 0xfeU);
    EXPECT_EQ(glyphs()['L'] >> 56, 0x06U);
}

TEST_F(CommonHeader, PrintsEveryCharacterAndClipsIt) {
    execute("Cursor c = Cursor(int2(i % 17, i / 17) * 24 - 5, 3); printutil::PrintChar(c, 32 + i);", 100);
    for (int i = 0; i < 96; ++i)
        expected.text(i % 17 * 24 - 5, i / 17 * 24 - 5, 3, std::string(1, static_cast<char>(32 + i)), black);
    EXPECT_EQ(expected.differenceFrom(run), "");
}

TEST_F(CommonHeader, PrintsStrings) {
    execute(R"(Cursor c = Cursor();
               Print(c, "a \"b\"");
               Println(c, "c");
               Print(c, "d\ne");
               c = Cursor(int2(200, 100), 1, float3(1, 0, 0));
               PrintCentered(c, "seven 7");
               c.SetSize(4);
               c.SetColor(float3(0, 0, 1));
               Print(c, "!");)");
    expected.text(0, 0, 2, "a \"b\"c", black);
    expected.text(0, 24, 2, "d", black);
    expected.text(0, 48, 2, "e", black);
    expected.text(176, 100, 1, "seven 7", red);
    expected.text(232, 100, 4, "!", blue);
    EXPECT_EQ(expected.differenceFrom(run), "");
}

TEST_F(CommonHeader, PrintsNumbers) {
    execute(R"(const uint whole[4] = {0, 1000, 999999999, 4294967295u};
               const int signedOnes[4] = {-7, 12, 0, -2147483647 - 1};
               const float floats[8] = {2.71875, -0.5, 1.9999, 41.75, asfloat(0x7fc00000), asfloat(0x7f800000),
                                        asfloat(0xff800000), 1.2345678e12};
               Cursor c = Cursor(int2(0, 8 * i), 1);
               if (i < 4) PrintUint(c, whole[i]);
               else if (i < 8) PrintInt(c, signedOnes[i - 4], 3);
               else PrintFloat(c, floats[i - 8], i == 11 ? 0 : 3);
               Print(c, ";");)",
            16);
    int top = 0;
    for (const std::string line :
         {"0", "1000", "999999999", "4294967295", "-007", "012", "000", "-2147483648", "2.718", "-0.500",
          "1.999", "41", "NaN", "INF", "-INF", "1.234e12"}) {
        expected.text(0, top, 1, line + ";", black);
        top += 8;
    }
    EXPECT_EQ(expected.differenceFrom(run), "");
}

TEST_F(CommonHeader, MovesTheCursorByCells) {
    execute(R"(Cursor c = Cursor(int2(100, 200), 3);
               c.Right(5); c.Left(2); c.Advance(); c.Down(4); c.Up(1);
               numbers[0] = c.GetTopLeft().x; numbers[1] = c.GetTopLeft().y;
               c.Newline();
               numbers[2] = c.GetBottomRight().x; numbers[3] = c.GetBottomRight().y;)");
    EXPECT_THAT(numbers(4), ElementsAre(196, 272, 124, 328));
}

TEST_F(CommonHeader, DrawsShapesAndClipsThem) {
    execute(R"(FillRect(float2(-9, -9), float2(1e12, 1e12), float3(1, 1, 0));
               FillRect(float2(10.7, 20.2), float2(30.1, 25), float3(1, 0, 0));
               FillRect(float2(50, 50), float2(40, 60));
               FillRect(float2(-20, 5), float2(-2, 9));
               DrawLine(float2(-30, 330), float2(450, -10), 2.3);
               DrawLine(float2(70, 5), float2(73, 120), 0.8, float3(0, 0, 1));
               DrawLine(float2(300, 200), float2(200, 200));
               FillCircle(float2(395.5, 290.25), 17, float3(1, 0, 0));
               DrawRect(float2(100, 30), float2(180, 90), 2.5, float3(0, 0, 1));)");
    expected.box(0, 0, 401, 301, {1, 1, 0});
    expected.box(10, 20, 22, 6, red);
    expected.capsule(-30, 330, 450, -10, 2.3, black);
    expected.capsule(70, 5, 73, 120, 0.8, blue);
    expected.capsule(300, 200, 200, 200, 1, black);
    expected.capsule(395.5, 290.25, 395.5, 290.25, 17, red);
    expected.frame(100, 30, 180, 90, 2.5, blue);
    EXPECT_EQ(expected.differenceFrom(run), "");
}

TEST_F(CommonHeader, HasSmallHelpers) {
    execute(R"(float4 c = UintToColor(5) * float4(11, 12, 10, 1);
               for (int k = 0; k < 4; k++) numbers[k] = round(c[k]);
               numbers[4] = DivideAndRoundUp(16, 8);
               numbers[5] = DivideAndRoundUp(int2(1, 17), int2(8, 8)).y;
               numbers[6] = printutil::StrLen("four");
               numbers[7] = printutil::CharToInt(' ') + printutil::CharToInt('A');
               numbers[8] = floor(PI * 1000);)");
    EXPECT_THAT(numbers(9), ElementsAre(7, 10, 3, 1, 2, 3, 4, 65, 3141));
}

TEST_F(CommonHeader, ReadsOneBitForEachButton) {
    std::string sum = "0";
    int bit = 0;
    for (const char* name : {"MouseLeft", "MouseMiddle", "MouseRight", "KeySpace", "KeyUpArrow",
                             "KeyLeftArrow", "KeyDownArrow", "KeyRightArrow", "KeyW", "KeyA", "KeyS", "KeyD"})
        sum += fmt::format(" + (input::Is{}Down() ? {} : 0)", name, 1 << bit++);
    execute("numbers[0] = " + sum + ";");
    using enum Button;
    bit = 0;
    for (const Button button :
         {MouseLeft, MouseMiddle, MouseRight, Space, Up, Left, Down, Right, W, A, S, D}) {
        run.runtime.advance({.held = bitOf(button)});
        EXPECT_THAT(numbers(1), ElementsAre(1 << bit++));
    }
}

TEST_F(CommonHeader, RandomNumbersAreEvenAndUseEverySeed) {
    // Ten runs of 400, and in each a different seed varies. All are brought to 0..1.
    execute(R"(numbers[i] = random::Random(i);
               numbers[400 + i] = random::Random(i, 0);
               numbers[800 + i] = random::Random(0, i, 0);
               numbers[1200 + i] = random::Random(0, 0, i, 0);
               numbers[1600 + i] = random::Random(0, 0, 0, i, 0);
               numbers[2000 + i] = random::SignedRandom(i) / 2 + 0.5;
               numbers[2400 + i] = random::SignedRandom(0, 0, 0, 0, i) / 2 + 0.5;
               numbers[2800 + i] = random::Hash(float(i)) / 4294967296.0;
               numbers[3200 + i] = random::Hash(float3(1, i, 1)) / 4294967296.0;
               numbers[3600 + i] = random::Hash(float4(1, 1, 1, i)) / 4294967296.0;)",
            400);
    const std::vector<float> found = numbers(4000);
    for (int kind = 0; kind < 10; ++kind) {
        std::array<int, 4> quarters{};
        for (int i = 0; i < 400; ++i)
            ++quarters.at(static_cast<int>(std::floor(found[400 * kind + i] * 4)));
        // Four standard deviations.
        for (const int count : quarters)
            EXPECT_NEAR(count, 100, 35) << "run " << kind;
    }
}

TEST_F(CommonHeader, NoiseIsSmoothAndZeroOnItsLattice) {
    execute(R"(numbers[i] = random::PerlinNoise2D((i / 64.0 - 4) * float2(1, -2));
               numbers[512 + i] = length(random::PerlinNoiseDir2D(int2(i - 256, 3)));)",
            512);
    const std::vector<float> found = numbers(1024);
    for (int i = 1; i < 512; ++i) {
        EXPECT_LE(std::abs(found[i]), i % 64 == 0 ? 1e-6 : 1) << i;
        EXPECT_NEAR(found[i], found[i - 1], 0.08) << i;
        EXPECT_NEAR(found[512 + i], 1, 1e-3) << i;
    }
    EXPECT_LT(std::ranges::min(found), -0.1);
}

TEST(HlslTemplates, TheKernelDrawsRings) {
    LessonRun run(shippedPath("shaders/templates/compute.hlsl"), Version::Starter);
    run.start();
    const Picture picture = run.picture({"result"});
    for (const int right : {0, 20, 100}) {
        const double wave = 0.5 + 0.5 * std::sin(48.0 * right / picture.height);
        EXPECT_NEAR(picture.at(picture.width / 2 + right, picture.height / 2, 1), 0.1 + 0.7 * wave, 0.01);
    }
}

TEST(HlslTemplates, TheGraphDrawsEightNumberedDiscs) {
    LessonRun run(shippedPath("shaders/templates/graph.hlsl"), Version::Starter);
    run.start();
    const Picture picture = run.picture({"RenderTarget"});
    for (int i = 0; i < 8; ++i)
        EXPECT_NEAR(picture.at(picture.width * (i + 1) / 9, picture.height / 2, 0), (i + 2) / 11.0, 0.01);
}

} // namespace
} // namespace gpulab::test
