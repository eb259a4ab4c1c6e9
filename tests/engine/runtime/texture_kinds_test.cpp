// 1D, 3D and cube textures, and mip levels.
#include "fixture/runtime_fixture.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;
using TextureKinds = RuntimeFixture;

TEST_F(TextureKinds, AVolumeIsWrittenAndBlendedAlongEachAxis) {
    writeKernel("fill.comp", R"(layout(r32f) writeonly uniform image3D volume;
        void main() { imageStore(volume, ivec3(gl_WorkGroupID), vec4(dot(vec3(gl_WorkGroupID), vec3(1, 10, 100)))); })");
    writeKernel("read.comp", R"(uniform sampler3D volume; uniform sampler1D line; buffer V { vec2 v; };
        void main() { v = vec2(texture(volume, vec3(0.5, 0.25, 0.75)).r, texture(line, 0.5).r); })");
    run(R"("resources": { "volume": { "texture": "r32f", "kind": "3d", "size": [2, 2, 2] },
        "line": { "texture": "r32f", "kind": "1d", "size": 2, "data": [4, 8] }, "v": { "buffer": "vec2", "count": 1 } },
        "passes": [{ "compute": "fill.comp", "groups": [2, 2, 2] }, { "compute": "read.comp", "groups": 1 }])");
    EXPECT_EQ(numbers("volume"), (Numbers{0, 1, 10, 11, 100, 101, 110, 111}));
    EXPECT_THAT(numbers("v"), Pointwise(DoubleNear(0.01), Numbers{100.5, 6}));
}

TEST_F(TextureKinds, EachLevelIsTheMeanOfTheOneAbove) {
    writeKernel("read.comp", R"(uniform sampler2D map, plain; buffer V { vec4 v; };
        void main() {
            v = vec4(texelFetch(map, ivec2(1, 0), 1).r, textureLod(map, vec2(0.1), 9).r, textureQueryLevels(map),
                     textureLod(plain, vec2(0.1), 9).r);
        })");
    run(R"("resources": { "map": { "texture": "r32f", "size": [4, 2], "fill": "iota", "levels": "all" },
        "v": { "buffer": "vec4", "count": 1 } },
        "passes": [{ "mipmaps": "map" }, { "compute": "read.comp", "groups": 1, "bind": { "plain": "map" },
                                         "samplers": { "plain": { "mipmaps": false } } }])");
    EXPECT_EQ(numbers("map_level1"), (Numbers{2.5, 4.5}));
    EXPECT_THAT(numbers("v"), Pointwise(DoubleNear(1e-5), Numbers{4.5, 3.5, 3, 0}));
}

TEST_F(TextureKinds, ACubeGivesBackTheDirectionThatItWasDrawnWith) {
    write("sky.frag",
          "void mainCubemap(out vec4 colour, vec2 texel, vec3 origin, vec3 ray) { colour = ray.xyzz; }");
    writeKernel("read.comp", R"(uniform samplerCube sky; buffer V { vec4 v[]; };
        void main() { v[gl_WorkGroupID.x] = textureLod(sky, v[gl_WorkGroupID.x].xyz, 0) * 7; })");
    run(R"("resources": { "sky": { "texture": "rgba32f", "kind": "cube", "size": 32 },
        "v": { "buffer": "vec4", "data": [6,2,3,3, -6,2,3,3, 2,6,3,3, 2,-6,3,3, 2,3,6,6, 2,3,-6,-6] } },
        "passes": [{ "fragment": "sky.frag", "target": "sky" }, { "compute": "read.comp", "groups": 6 }])");
    EXPECT_THAT(numbers("v"), Pointwise(DoubleNear(0.02), Numbers{6, 2,  3, 3, -6, 2, 3, 3, 2, 6, 3,  3,
                                                                  2, -6, 3, 3, 2,  3, 6, 6, 2, 3, -6, -6}));
}

TEST_F(TextureKinds, MistakesAreNamed) {
    writeKernel("k.comp",
                "uniform sampler2D t; buffer V { vec4 v; }; void main() { v = texture(t, vec2(0)); }");
    const auto with = [&](const std::string& texture,
                          const std::string& pass = R"("compute": "k.comp", "groups": 1)") {
        return refusal(R"("resources": { "v": { "buffer": "vec4", "count": 1 }, "t": { )" + texture +
                       R"( } }, "passes": [{ )" + pass + " }]");
    };
    EXPECT_THAT(with(R"("texture": "r32f", "kind": "3d", "size": [2, 2, 2])"),
                HasSubstr("declare 't' as sampler3D"));
    EXPECT_THAT(with(R"("texture": "r32f", "size": [2, 2, 2])"), HasSubstr(R"("kind": "3d")"));
    EXPECT_THAT(with(R"("texture": "r32f")", R"("mipmaps": "t")"), HasSubstr("t has no mip levels"));
    write("t.csv", "1,2\n3,4\n");
    EXPECT_THAT(with(R"("texture": "r32f", "kind": "cube", "file": "t.csv")"), HasSubstr("six square faces"));
}

} // namespace
} // namespace gpulab::test
