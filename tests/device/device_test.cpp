// What every Device must do. It runs on each one that is present.
#include "device/device.h"

#include <gmock/gmock.h>

#include <numeric>

namespace gpulab::test {
namespace {

using Words = std::vector<std::uint32_t>;
using testing::Each;
using testing::ElementsAre;

template <class T>
std::string bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T = std::uint32_t>
std::vector<T> contentsOf(const Memory& memory) {
    std::vector<T> values(memory.size() / sizeof(T));
    memory.download(reinterpret_cast<char*>(values.data()), 0, memory.size());
    return values;
}

Words counting(std::size_t count) {
    Words words(count);
    std::iota(words.begin(), words.end(), 0);
    return words;
}

struct Candidate {
    bool openCl = false;
    std::string name;
};

std::vector<Candidate> devicesPresent() {
    std::vector<Candidate> found{{false, virtualDeviceName}};
    for (const DeviceInfo& device : listOpenGl())
        found.push_back({false, device.name});
    for (const char* wanted : {"", "software"})
        if (const auto device = openOpenCl(wanted); device && !findNamed(found, device->info().name))
            found.push_back({true, device->info().name});
    return found;
}

class AnyDevice : public testing::TestWithParam<Candidate> {
protected:
    static std::unique_ptr<Device> open(const Candidate& which) {
        return which.openCl                      ? openOpenCl(which.name)
               : which.name == virtualDeviceName ? openVirtualGpu()
                                                 : openOpenGl(which.name);
    }

    std::unique_ptr<Memory> buffer(const Words& words) {
        auto memory = device->create(wordBuffer(words.size() * 4), "a buffer");
        memory->upload(bytesOf(words));
        return memory;
    }

    std::unique_ptr<Memory> texture(const char* format, int width, int height, int layers = 0) {
        const TextureFormat* known = findTextureFormat(format);
        ResourceDesc desc{imageShape(known->scalar, known->channels, width, height), known};
        desc.shape.kind = layers > 0 ? TextureKind::Array : TextureKind::Flat;
        desc.shape.layers = std::max(layers, 1);
        desc.shape.count *= desc.shape.layers;
        return device->hasFormatOf(desc) ? device->create(desc, "a texture") : nullptr;
    }

    /// Of the two texts, the one in this device's language. Groups have four threads.
    std::shared_ptr<const Pipeline> build(const std::string& glsl, const std::string& openCl) {
        StageSource source{.code = {.file = "kernel"}};
        source.code.append(GetParam().openCl ? openCl
                                             : "#version 450 core\nlayout(local_size_x = 4) in;\n" + glsl,
                           {"kernel", 1});
        diagnostics.clear();
        return device->build({{source}}, diagnostics);
    }

    void run(const Pipeline& pipeline, const Bindings& bindings, Groups groups) {
        device->dispatch(pipeline, bindings, {groups, pipeline.entries.data(), {4, 1, 1}});
        device->barrier(Barrier::Everything);
    }

    void TearDown() override {
        device->finish();
        EXPECT_NO_THROW(device->check("testing"));
    }

    std::unique_ptr<Device> device = open(GetParam());
    Diagnostics diagnostics;
};

const char* const addGlsl = "layout(std430) buffer data { uint v[]; }; uniform uint amount;\n"
                            "void main() { v[gl_GlobalInvocationID.x] += amount; }";
const char* const addOpenCl =
    "kernel void add(global uint* data, uint amount) { data[get_global_id(0)] += amount; }";

TEST_P(AnyDevice, KeepsABuffersBytesInWholeAndInPart) {
    const auto memory = buffer(counting(6));
    memory->upload(bytesOf(Words{70, 80}), 4);
    memory->zero(16, 4);
    EXPECT_THAT(contentsOf(*memory), ElementsAre(0, 70, 80, 3, 0, 5));
    std::uint32_t third = 0;
    memory->download(reinterpret_cast<char*>(&third), 8, 4);
    EXPECT_EQ(third, 80U);
    memory->adopt(bytesOf(Words(6, 9)));
    EXPECT_THAT(contentsOf(*memory), Each(9));
}

TEST_P(AnyDevice, ClearsWithAnyElementAndZeroesTheHeader) {
    Shape shape = arrayShape(vectorLayout(Scalar::U32, 3), 3);
    shape.header = vectorLayout(Scalar::U32, 2);
    const auto memory = device->create({shape}, "a buffer");
    memory->upload(bytesOf(Words(11, 5)));
    memory->clear(bytesOf(Words{1, 2, 3}));
    EXPECT_THAT(contentsOf(*memory), ElementsAre(0, 0, 1, 2, 3, 1, 2, 3, 1, 2, 3));
    memory->clear(bytesOf(Words(3)));
    EXPECT_THAT(contentsOf(*memory), Each(0));
}

TEST_P(AnyDevice, KeepsTheTexelsOfEveryFormat) {
    for (const TextureFormat& format : textureFormats())
        for (const int layers : {0, 2}) {
            const auto memory = texture(std::string(format.name).c_str(), 3, 2, layers);
            if (!memory)
                continue;
            Data data(memory->desc().shape);
            for (std::size_t i = 0; i < data.bytes.size() / sizeOf(format.scalar); ++i)
                storeScalar(format.scalar, &data.bytes[i * sizeOf(format.scalar)],
                            static_cast<double>(i) / (isInteger(format.scalar) ? 1 : 64));
            memory->upload(data.bytes);
            EXPECT_EQ(memory->download(), data.bytes) << format.name;
        }
}

TEST_P(AnyDevice, CopiesWhatBothHaveRoomFor) {
    const auto three = buffer(counting(3)), five = buffer(Words(5, 9));
    five->copyFrom(*three);
    EXPECT_THAT(contentsOf(*five), ElementsAre(0, 1, 2, 9, 9));

    const auto wide = texture("r32ui", 3, 2), tall = texture("r32ui", 2, 3), flipped = texture("r32ui", 2, 3);
    wide->upload(bytesOf(counting(6)));
    tall->clear(bytesOf(Words{9}));
    tall->copyFrom(*wide);
    EXPECT_THAT(contentsOf(*tall), ElementsAre(0, 1, 3, 4, 9, 9));
    flipped->copyToLevel(0, *tall, true);
    EXPECT_THAT(contentsOf(*flipped), ElementsAre(9, 9, 3, 4, 0, 1));
}

TEST_P(AnyDevice, RunsDispatchesInOrderWithTheirOwnBindings) {
    const auto pipeline = build(addGlsl, addOpenCl);
    ASSERT_TRUE(pipeline);
    const auto first = buffer(counting(8)), second = buffer(Words(8));
    const auto adding = [](Memory& to, double amount) {
        return Bindings{.blocks = {{"data", &to}, {"unheardOf", &to}},
                        .uniforms = {{"amount", Scalar::U32, {amount}}}};
    };
    run(*pipeline, adding(*first, 10), {2, 1, 1});
    run(*pipeline, adding(*second, 7), {1, 1, 1});
    run(*pipeline, adding(*first, 100), {1, 1, 1});
    run(*pipeline, adding(*first, 1000), {0, 1, 1});
    EXPECT_THAT(contentsOf(*first), ElementsAre(110, 111, 112, 113, 14, 15, 16, 17));
    EXPECT_THAT(contentsOf(*second), ElementsAre(7, 7, 7, 7, 0, 0, 0, 0));
}

TEST_P(AnyDevice, TakesGroupCountsFromABuffer) {
    if (GetParam().openCl)
        GTEST_SKIP() << "OpenCL has no indirect launch";
    const auto pipeline = build(addGlsl, "");
    const auto data = buffer(Words(12)), counts = buffer({99, 2, 1, 1});
    device->dispatchIndirect(*pipeline,
                             {.blocks = {{"data", data.get()}}, .uniforms = {{"amount", Scalar::U32, {1}}}},
                             *counts, 4);
    device->barrier(Barrier::Everything);
    EXPECT_THAT(contentsOf(*data), ElementsAre(1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0));
}

TEST_P(AnyDevice, ReadsAndWritesImages) {
    const auto pipeline = build(
        "layout(rgba8) uniform image2D from; layout(rgba32f) uniform image2D to;\n"
        "void main() { ivec2 p = ivec2(gl_GlobalInvocationID); imageStore(to, p, imageLoad(from, p).abgr); }",
        "kernel void k(read_only image2d_t from, write_only image2d_t to) {\n"
        "int2 p = (int2)(get_global_id(0), 0); write_imagef(to, p, read_imagef(from, p).wzyx); }");
    ASSERT_TRUE(pipeline);
    const auto from = texture("rgba8", 4, 1), to = texture("rgba32f", 4, 1);
    from->clear(std::string("\xff\x00\x33\x66", 4));
    run(*pipeline, {.textures = {{"from", from.get()}, {"to", to.get()}}}, {1, 1, 1});
    const std::vector<float> texels = contentsOf<float>(*to);
    EXPECT_THAT(std::vector(texels.end() - 4, texels.end()),
                testing::Pointwise(testing::FloatNear(1e-6F), {0.4F, 0.2F, 0.0F, 1.0F}));
}

TEST_P(AnyDevice, TellsWhatAPipelineTakes) {
    const auto pipeline = build(addGlsl, addOpenCl);
    if (GetParam().openCl) {
        EXPECT_THAT(namesOf(pipeline->entries.at(0).arguments), ElementsAre("data", "amount"));
    } else {
        EXPECT_THAT(pipeline->blocks, ElementsAre("data"));
        EXPECT_THAT(namesOf(pipeline->uniforms), ElementsAre("amount"));
    }
}

TEST_P(AnyDevice, RefusesAWrongKernelAtItsLine) {
    EXPECT_FALSE(build("void main() { unheardOf = 1; }", "\n\nkernel void k() { unheardOf = 1; }"));
    ASSERT_TRUE(hasErrors(diagnostics));
    EXPECT_EQ(diagnostics[0].where.line, 3);
}

TEST_P(AnyDevice, ChargesLapsToTheirAccounts) {
    const auto pipeline = build(addGlsl, addOpenCl);
    const auto data = buffer(Words(4096));
    const Bindings bindings{.blocks = {{"data", data.get()}}, .uniforms = {{"amount", Scalar::U32, {1}}}};
    Stopwatch& stopwatch = device->stopwatch();
    stopwatch.resume();
    run(*pipeline, bindings, {1024, 1, 1});
    stopwatch.skip();
    stopwatch.resume();
    run(*pipeline, bindings, {1024, 1, 1});
    stopwatch.lap(1);
    device->finish();
    std::vector<double> accounts(3);
    stopwatch.collect(accounts);
    EXPECT_THAT(accounts, ElementsAre(0, testing::Gt(0), 0));
}

TEST_P(AnyDevice, CoversAViewportWithAFragmentShader) {
    if (GetParam().openCl)
        GTEST_SKIP() << "OpenCL does not draw";
    StageSource source{.stage = Stage::Fragment};
    source.code.append(
        "#version 450 core\nin vec2 uv; layout(location = 0) out float value;\n"
        "void main() { value = gl_FragCoord.x + 10.0 * gl_FragCoord.y + 100.0 * uv.x + 1000.0 * uv.y; }");
    const auto pipeline = device->build({{source}}, diagnostics);
    const auto target = texture("r32f", 3, 3);
    target->clear(bytesOf(std::vector{1.0F}));
    device->draw(*pipeline, {}, {.targets = {target.get()}, .viewport = {1, 0, 2, 2}, .blend = Blend::Add});
    EXPECT_THAT(contentsOf<float>(*target),
                testing::Pointwise(testing::FloatNear(0.01F),
                                   {1.0F, 282.5F, 333.5F, 1.0F, 792.5F, 843.5F, 1.0F, 1.0F, 1.0F}));
}

INSTANTIATE_TEST_SUITE_P(, AnyDevice, testing::ValuesIn(devicesPresent()), [](const auto& each) {
    std::string name = (each.param.openCl ? "OpenCl_" : "") + each.param.name;
    std::erase_if(name, [](char c) { return !isIdentifierChar(c); });
    return name;
});

} // namespace
} // namespace gpulab::test
