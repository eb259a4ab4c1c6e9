#include "fixture/runtime_fixture.h"
#include "runtime/build/kernel_library.h"
#include "runtime/devices.h"

namespace gpulab::test {
namespace {

using HlslPass = RuntimeFixture;

TEST_F(HlslPass, BindsByHlslNamesAndLayouts) {
    write("k.hlsl", R"(struct Body { float3 position; uint id; float mass; };
RWStructuredBuffer<Body> output;
namespace data { StructuredBuffer<uint> input; }
cbuffer Settings { float unused; float3 shift; int sample; };
[numthreads(2, 1, 1)] void Other() {}
[numthreads(2, 1, 1)] void Fill(uint i : SV_DispatchThreadID) {
    output[i].position = shift * i;
    output[i].id = data::input[i] + GPULAB * EXTRA;
    output[i].mass = sample;
})");
    run(R"("params": {"shift": {"type": "vec3", "value": [1, 2, 3]}},
        "resources": {"bodies": {"buffer": "struct", "count": 2}, "input": {"buffer": "uint", "data": [5, 6]}},
        "passes": [{"compute": "k.hlsl", "entry": "Fill", "threads": 2, "bind": {"output": "bodies"},
                    "set": {"sample": -4}, "defines": {"EXTRA": 10}}])");
    EXPECT_EQ(numbers("bodies"), (Numbers{0, 0, 0, 15, -4, 1, 2, 3, 16, -4}));
    const Layout element = runtime.read({"bodies"})->shape.element;
    EXPECT_EQ(element.size, 20U);
    EXPECT_EQ(namesOf(element.children), (Names{"position", "id", "mass"}));
    EXPECT_EQ(messages(), "");
    const std::vector<GeneratedGlsl> generated = load().generated;
    ASSERT_EQ(namesOf(generated), Names{"Fill"});
    EXPECT_EQ(generated[0].where.line, 6);
    EXPECT_EQ(generated[0].origins.size() + 1, split(generated[0].text, '\n').size());
}

TEST_F(HlslPass, ImagesTakeTheFormatOfTheirTexture) {
    write("k.hlsl", R"(RWTexture2D<float4> picture;
[numthreads(1, 1, 1)] void main(uint2 p : SV_DispatchThreadID) { picture[p] = picture[p] * 2; })");
    const auto lesson = [](const std::string& format) {
        return R"("resources": {"picture": {"texture": ")" + format + R"(", "size": [1, 1], "fill": 1}},
            "passes": [{"compute": "k.hlsl", "threads": 1}])";
    };
    run(lesson("rgba8"));
    EXPECT_EQ(numbers("picture"), Numbers(4, 1));
    run(lesson("rgba16f"));
    EXPECT_EQ(numbers("picture"), Numbers(4, 2));
    EXPECT_THAT(refusal(lesson("rgba32ui")), AllOf(StartsWith("k.hlsl:1"), HasSubstr("picture")));
}

TEST_F(HlslPass, MistakesAreToldInHlslTerms) {
    write("k.hlsl",
          "\nRWStructuredBuffer<float3> output;\n[numthreads(1, 1, 1)] void main() { output[1] = 1; }");
    const std::string passes = R"(, "passes": [{"compute": "k.hlsl", "threads": 1}])";
    EXPECT_THAT(refusal(R"("resources": {"outputs": {"buffer": "vec3", "count": 2}})" + passes),
                AllOf(StartsWith("k.hlsl:2"), HasSubstr("no resource called 'output'")));
    EXPECT_THAT(
        refusal(
            R"("resources": {"t": {"texture": "r8"}}, "passes": [{"fragment": "k.hlsl", "target": "t"}])"),
        HasSubstr("HLSL can only be"));
}

TEST_F(HlslPass, ErrorsInGeneratedCodePointIntoTheHlsl) {
    StageSource source{.code = {.file = "k.hlsl", .translated = true}};
    source.code.append("#version 450\nlayout(local_size_x = 1) in;");
    source.code.append("void main() { missing = 1; }", {"common.h", 40, 3});
    EXPECT_THAT(
        [&] { devices().ownKernel(source, devices().chosen()); },
        testing::ThrowsMessage<Error>(StartsWith("common.h:40:3: error: in the GLSL made from this")));
}

TEST_F(HlslPass, DispatchesPastTheGroupLimit) {
    write("k.hlsl", R"(RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)] void main(uint g : SV_GroupID) { InterlockedMax(output[0], g); })");
    run(R"("resources": {"output": {"buffer": "uint", "count": 1}}, "passes": [{"compute": "k.hlsl", "groups": 70000}])");
    EXPECT_EQ(numbers("output"), Numbers{69999});
}

TEST_F(HlslPass, ABareKernelGetsBuffersAndSliders) {
    request.params = {{"scale", "3"}, {"count", "4"}};
    const LessonInfo info = runBare("k.hlsl", R"(StructuredBuffer<float> input;
RWStructuredBuffer<float> output;
cbuffer Settings { float scale; uint count; float Time; };
float flat = 0.5;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    if (i < count) output[i] = input[i] * scale + flat;
})");
    EXPECT_EQ(numbers("output"), (Numbers{0.5, 3.5, 6.5, 9.5}));
    EXPECT_THAT(namesOf(info.params), testing::UnorderedElementsAre("scale", "count", "flat"));
    EXPECT_FALSE(info.continuous);
}

TEST_F(HlslPass, GetsThePlaygroundsConstants) {
    const std::string kernel = R"(RWStructuredBuffer<float> seen;
cbuffer Constants : register(b0) { uint2 RenderSize; float2 MousePosition; uint InputState; float Time; };
[numthreads(1, 1, 1)] void main() {
    seen[0] = RenderSize.x;
    seen[1] = RenderSize.y;
#ifdef ALL
    seen[2] = MousePosition.x; seen[3] = MousePosition.y; seen[4] = InputState; seen[5] = Time;
#endif
})";
    write("k.hlsl", kernel);
    run(R"("render": [30, 20], "resources": {"seen": {"buffer": "float", "count": 6}},
        "passes": [{"compute": "k.hlsl", "threads": 1}])");
    const LessonInfo still = load();
    EXPECT_TRUE(still.usesRender && !still.continuous && !still.usesMouse && !still.usesKeys);

    write("k.hlsl", "#define ALL\n" + kernel);
    const LessonInfo moving = load();
    EXPECT_TRUE(moving.continuous && moving.usesMouse && moving.usesKeys);
    runtime.advance({.time = 2.5, .mouse = {7, 9, true}, .held = bitOf(Button::Space) | bitOf(Button::D)});
    EXPECT_EQ(numbers("seen"), (Numbers{30, 20, 7, 9, 1 + 8 + 2048, 2.5}));
}

} // namespace
} // namespace gpulab::test
