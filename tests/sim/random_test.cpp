#include "fixture/runtime_fixture.h"
#include "interpreter_support.h"
#include "random_kernels.h"

#include <cstdlib>

namespace gpulab::test {
namespace {

using AgainstDriver = RuntimeFixture;

/// `GPULAB_RANDOM_KERNELS` asks for a longer run.
TEST_F(AgainstDriver, RandomKernels) {
    const char* asked = std::getenv("GPULAB_RANDOM_KERNELS");
    const auto seeds = static_cast<unsigned>(parseNumber(asked ? asked : "").value_or(10));
    constexpr int groups = 3, count = groups * randomGroupSize * randomResultsPerThread;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        const std::string text = randomKernel(seed);
        write("k.comp", text);
        run(fmt::format(R"("resources": {{"v": {{"buffer": "uint", "count": {}}}}},
                           "passes": [{{"compute": "k.comp", "groups": {}}}])",
                        count, groups));
        const auto got = simulated(text, std::vector<std::uint32_t>(count), {.groups = {groups, 1, 1}});
        EXPECT_TRUE(Numbers(got.begin(), got.end()) == numbers("v")) << "seed " << seed << "\n" << text;
    }
}

TEST(Unrolling, KeepsTheResultsOfRandomKernels) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        std::vector<std::uint32_t> got(std::size_t{3} * randomGroupSize * randomResultsPerThread);
        sim::Dispatch dispatch{.groups = {3, 1, 1}};
        const auto expected = simulated(randomKernel(seed), got, dispatch);
        dispatch.buffers["B"] = bytesOf(got);
        sim::simulate(sim::unrolled(compileKernel(randomKernel(seed))), dispatch);
        EXPECT_TRUE(got == expected) << "seed " << seed;
    }
}

TEST(Waiting, OnlyALoopThatLooksAtOthersMayWait) {
    const auto mayWait = [](const char* body) {
        return sim::mayWait(compileKernel(kernelAround(32, "", body)));
    };
    EXPECT_FALSE(mayWait("for (uint i = 0u; i < v[1]; i++) atomicAdd(v[0], i);"));
    EXPECT_FALSE(mayWait("v[atomicAdd(v[0], 1u)] = t;"));
    EXPECT_TRUE(mayWait("while (atomicCompSwap(v[0], 0u, 1u) != 0u) {}"));
}

struct Images : RuntimeFixture {
    /// Runs `fill` and then `read` over a texture of 5 by 3 on the driver and the simulator, and compares
    /// the texels and the floats of the buffer `v`.
    void compare(const TextureFormat& format, const std::string& keys, sim::Image image,
                 const std::string& read, double tolerance) {
        const char* prefix = !isInteger(format.scalar) ? "" : isSigned(format.scalar) ? "i" : "u";
        const std::string head = "layout(local_size_x = 5, local_size_y = 3) in; buffer B { vec4 v[]; };\n"
                                 "#define p ivec2(gl_LocalInvocationID)\n#define t gl_LocalInvocationIndex\n";
        const std::string fill =
            head + fmt::format(
                       "layout({}) uniform {}image2D picture;\nvoid main() {{ imageStore(picture, p, {}); }}",
                       format.name, prefix,
                       *prefix
                           ? fmt::format("{}vec4(t, 8 * t, {}, 3)", prefix, *prefix == 'i' ? "-p.x" : "p.x")
                           : "vec4(t / 16.0 + 1.0 / 128, 1.75 - t / 8.0, p.x / 16.0, 0.25)");
        const std::string second = head + replaceAll(replaceAll(read, "$", prefix), "FORMAT", format.name);
        write("fill.comp", fill);
        write("read.comp", second);
        run(fmt::format(R"("resources": {{"v": {{"buffer": "vec4", "count": 120}},
                           "picture": {{"texture": "{}", "size": [5, 3]{}}}}}, "passes":
                           [{{"compute": "fill.comp", "groups": 1}}, {{"compute": "read.comp", "groups": 1}}])",
                        format.name, keys));

        Data texels(imageShape(format.scalar, format.channels, 5, 3));
        image.bytes = texels.bytes;
        image.format = &format;
        image.width = 5;
        image.height = 3;
        const sim::Dispatch dispatch{.images = {{"picture", image}}};
        const auto got = simulated(second, simulated(fill, std::vector<float>(480), dispatch), dispatch);
        EXPECT_THAT(numbersOf(texels),
                    testing::Pointwise(testing::DoubleNear(tolerance), numbers("picture")));
        EXPECT_THAT(Numbers(got.begin(), got.end()),
                    testing::Pointwise(testing::DoubleNear(tolerance), numbers("v")));
    }
};

TEST_F(Images, EveryFormatEqualsTheDrivers) {
    for (const TextureFormat& format : textureFormats()) {
        SCOPED_TRACE(format.name);
        // OpenGL lets a store round to either of the two nearest levels.
        const double level = isUnorm(format.scalar) ? 1 / unitOf(format.scalar) : 0;
        if (!format.depth)
            compare(format, "", {}, R"(layout(FORMAT) uniform $image2D picture;
                void main() { v[t] = vec4(imageLoad(picture, imageSize(picture) - 1 - p)); })",
                    1e-6 + level);
    }
}

TEST_F(Images, AtomicsEqualTheDrivers) {
    compare(*findTextureFormat("r32i"), "", {}, R"(layout(r32i) uniform iimage2D picture;
        void main() {
            imageAtomicAdd(picture, ivec2(p.x, 0), p.y); imageAtomicMin(picture, ivec2(1, 1), -p.x);
            if (p.y == 2) v[t].x = imageAtomicCompSwap(picture, p, 12, 99);
        })",
            0);
}

TEST_F(Images, SamplersEqualTheDrivers) {
    const std::array wraps{"clamp", "repeat", "mirror", "border"};
    for (std::size_t i = 0; i < 2 * wraps.size(); ++i) {
        const std::string keys =
            fmt::format(R"(, "wrap": "{}", "filter": "{}")", wraps[i / 2], i % 2 ? "linear" : "nearest");
        SCOPED_TRACE(keys);
        compare(*findTextureFormat("rgba32f"), keys, {.linear = i % 2 == 1, .wrap = static_cast<Wrap>(i / 2)},
                R"(uniform sampler2D picture;
                void main() {
                    vec2 at = vec2(p) * vec2(0.61, 1.13) - vec2(0.77, 0.59);
                    v[t] = texture(picture, at);
                    v[t + 15] = textureLodOffset(picture, at, 0, ivec2(1, -2));
                    v[t + 30] = textureGather(picture, at, 1);
                    v[t + 45] = textureGatherOffset(picture, at, p - 1);
                    v[t + 60] = textureProjLod(picture, vec3(2 * at, 2), 0);
                    v[t + 75] = texelFetchOffset(picture, p / 2, 0, ivec2(2, 1));
                    v[t + 90] = vec4(textureSize(picture, 0), 0, 0);
                    v[t + 105] = textureGatherOffsets(picture, at, ivec2[](ivec2(0), ivec2(1, 0), ivec2(-1), ivec2(2, 1)));
                })",
                0.01);
    }
}

} // namespace
} // namespace gpulab::test
