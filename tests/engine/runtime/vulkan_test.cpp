// GLSL as Vulkan projects write it.
#include "fixture/runtime_fixture.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

class Vulkan : public RuntimeFixture {
protected:
    LessonInfo compute(const std::string& text) { return runBare("k.comp", "#version 450\n" + text); }
};

TEST_F(Vulkan, PushAndSpecializationConstantsAreControls) {
    request.params = {{"scale", "3"}, {"LANES", "2"}};
    const LessonInfo info = compute(R"(layout(local_size_x_id = 0) in;
        layout(constant_id = 0) const uint LANES = 4u;
        layout(constant_id = 1) const float HALF = 0.5f;
        const bool even = (LANES > 0u) && (LANES % 2u == 0u);
        layout(push_constant, std430) uniform Push { layout(offset = 4) float scale; } push;
        layout(set = 1, binding = 0) writeonly buffer V { vec3 v; };
        void main() { v = vec3(even ? gl_WorkGroupSize.x : 0, HALF, push.scale); })");
    EXPECT_EQ(numbers("v"), (Numbers{2, 0.5, 3}));
    EXPECT_THAT(namesOf(info.params), testing::UnorderedElementsAre("LANES", "HALF", "scale"));
}

TEST_F(Vulkan, ScalarLayoutLeavesNoGaps) {
    write("k.comp", R"(#extension GL_EXT_scalar_block_layout : require
        layout(local_size_x = 1) in;
        struct Item { float a; vec3 b; vec2 c; };
        layout(scalar) buffer V { Item v[]; };
        void main() { v[1] = Item(1, vec3(2, 3, 4), vec2(5, 6)); })");
    run(R"("resources": { "v": { "buffer": "float", "count": 12 } },
        "passes": [{ "compute": "k.comp", "groups": 1, "reinterpret": "v" }])");
    EXPECT_EQ(numbers("v"), (Numbers{0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6}));
}

TEST_F(Vulkan, NarrowTypesWrapAndRound) {
    compute(R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 1) in;
        writeonly buffer V { uint8_t byte; int16_t word; float16_t real; } v;
        uniform int one = 1;
        void main() {
            v.byte = uint8_t(255 * one) + uint8_t(3);
            v.word = int16_t(32767 * one) + int16_t(1);
            v.real = float16_t(2048 * one) + float16_t(3); // Halves are 2 apart there, and ties go to even.
        })");
    EXPECT_EQ(numbers("v"), (Numbers{2, -32768, 2052}));
}

TEST_F(Vulkan, EachThreadPicksItsOwnTexture) {
    write("k.comp", R"(#extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_x = 3) in;
        layout(binding = 0) uniform texture2D maps[];
        layout(binding = 1) uniform sampler state;
        writeonly buffer V { float v[]; };
        float read(texture2D map, sampler how) { return textureLod(sampler2D(map, how), vec2(0.5), 0).r; }
        void main() {
            uint i = gl_LocalInvocationIndex;
            v[i] = textureLod(sampler2D(maps[nonuniformEXT(2 - i)], state), vec2(0.5), 0).r + read(maps[0], state);
        })");
    run(R"("render": [1, 1], "resources": { "v": { "buffer": "float", "count": 3 },
        "maps_0": { "texture": "r32f", "fill": 1 }, "maps_1": { "texture": "r32f", "fill": 20 },
        "maps_2": { "texture": "r32f", "fill": 300 } }, "passes": [{ "compute": "k.comp", "groups": 1 }])");
    EXPECT_EQ(numbers("v"), (Numbers{301, 21, 2}));
}

TEST_F(Vulkan, FloatAtomicsAndCountersAddUp) {
    compute(R"(#extension GL_EXT_shader_atomic_float : require
        layout(local_size_x = 8) in;
        layout(binding = 0, offset = 0) uniform atomic_uint up, down;
        buffer Sum { float sum; };
        void main() { atomicCounterIncrement(up); atomicCounterDecrement(down); atomicAdd(sum, 0.25); })");
    EXPECT_EQ(numbers("sum"), Numbers{2});
    EXPECT_EQ(numbers("up"), Numbers{8});
    EXPECT_EQ(numbers("down"), Numbers{4294967288});
}

TEST_F(Vulkan, WhatHasNoFormHereIsNamed) {
    EXPECT_THAT(errorOf([&] { compute("#extension GL_EXT_buffer_reference : require\nvoid main() {}"); }),
                AllOf(HasSubstr("k.comp:2"), HasSubstr("buffer references")));
    EXPECT_THAT(errorOf([&] { runBare("k.wgsl", "@compute fn main() {}"); }),
                AllOf(HasSubstr("WGSL"), HasSubstr("GLSL")));
}

} // namespace
} // namespace gpulab::test
