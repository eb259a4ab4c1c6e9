#include "fixture/runtime_fixture.h"

#include "base/texture_format.h"

namespace gpulab::test {
namespace {

using Compute = RuntimeFixture;

/// Runs k.comp once over one buffer `v`, with more keys for the pass.
std::string onBuffer(const std::string& buffer, const std::string& passKeys = R"("threads": 1)") {
    return R"("resources": {"v": {)" + buffer + R"(}}, "passes": [{"compute": "k.comp", )" + passKeys + "}]";
}

const std::string oneFloat = R"("buffer": "float", "count": 1)";

TEST_F(Compute, BindsByInstanceBlockMemberOrBind) {
    writeKernel("k.comp", R"(#version 460
        layout(binding = 3) buffer A { uint x[]; } instance;
        layout(binding = 3) buffer block { uint y; uint z; };
        buffer C { uint member[]; };
        buffer D { uint other[]; };
        layout(binding = 1, r32ui) uniform uimage2D picture;
        layout(binding = 1) uniform usampler2D table;
        void main() {
            instance.x[0] = 1u; z = 2u; member[0] = 3u; other[0] = 4u;
            imageStore(picture, ivec2(0), texelFetch(table, ivec2(0), 0));
        })");
    run(R"("resources": {"instance": {"buffer": "uint", "count": 1}, "block": {"buffer": "struct"},
        "member": {"buffer": "uint", "count": 1}, "other": {"buffer": "uint", "count": 1},
        "bound": {"buffer": "uint", "count": 1}, "picture": {"texture": "r32ui", "size": [1, 1]},
        "table": {"texture": "r32ui", "size": [1, 1], "fill": 5}},
        "passes": [{"compute": "k.comp", "threads": 1, "bind": {"other": "bound"}}])");
    EXPECT_EQ(numbers("instance"), Numbers{1});
    EXPECT_EQ(toJson(*runtime.read({"block"})), R"([{"y":0,"z":2}])");
    EXPECT_EQ(numbers("member"), Numbers{3});
    EXPECT_EQ(numbers("other"), Numbers{0});
    EXPECT_EQ(numbers("bound"), Numbers{4});
    EXPECT_EQ(numbers("picture"), Numbers{5});
}

TEST_F(Compute, UniformsTakeParamsLetsSetsAndBuiltIns) {
    writeKernel("k.comp", R"(buffer B { float v[]; };
        uniform int i; uniform bool on; uniform uint op; uniform vec4 tint; uniform mat2 m; uniform float twice;
        uniform float kept = 0.5; uniform float time; uniform int frame; uniform vec3 mouse; uniform vec2 resolution;
        void main() {
            v[0] = i; v[1] = float(on); v[2] = op; v[3] = tint.g + tint.a; v[4] = m[1][0]; v[5] = twice;
            v[6] = kept; v[7] = time; v[8] = frame; v[9] = mouse.y + mouse.z; v[10] = resolution.y; v[11] = N;
        })");
    request.params = {{"op", "c"}};
    request.render = {64, 48};
    run(R"("params": {"i": {"type": "int", "value": -3}, "on": {"type": "bool", "value": true},
        "op": {"type": "choice", "options": ["a", "b", "c"]}, "tint": {"type": "color", "value": "#00ff00"}},
        "let": {"twice": "2 * i"}, )" +
        onBuffer(R"("buffer": "float", "count": 12)",
                 R"("threads": 1, "set": {"m": [1, 2, 3, 4]}, "defines": {"N": "v.count"})"));
    runtime.advance({.frame = 7, .time = 1.5, .mouse = {.y = 20, .down = true}});
    EXPECT_EQ(numbers("v"), (Numbers{-3, 1, 2, 2, 3, -6, 0.5, 1.5, 7, 21, 48, 12}));
    const LessonInfo info = load();
    EXPECT_TRUE(info.continuous && info.usesMouse && info.usesRender);
}

TEST_F(Compute, AnArrayUniformMayBeUsedInPart) {
    writeKernel("k.comp", "buffer B { float v[]; }; uniform float w[4]; void main() { v[0] = w[1]; }");
    run(onBuffer(oneFloat, R"("threads": 1, "set": {"w": [5, 6, 7, 8]})"));
    EXPECT_EQ(numbers("v"), Numbers{6});
}

TEST_F(Compute, UniformBlocksTakeParamsOrABuffer) {
    writeKernel("k.comp", R"(buffer B { float v[]; };
        uniform Settings { float gain; vec3 shift; float list[2]; bool on; } settings;
        uniform Table { vec4 rows[2]; };
        void main() { v[0] = settings.on ? settings.gain + settings.shift.z + settings.list[1] + rows[1].y : 0.0; })");
    run(R"("params": {"gain": {"type": "float", "value": 1000}, "shift": {"type": "vec3", "value": [0, 0, 200]}},
        "resources": {"v": {"buffer": "float", "count": 1}, "rows": {"buffer": "vec4", "count": 2, "fill": "iota"}},
        "passes": [{"compute": "k.comp", "threads": 1, "set": {"list": [0, 30], "on": true}}])");
    EXPECT_EQ(numbers("v"), Numbers{1235});
}

TEST_F(Compute, StructBuffersFollowStd430) {
    writeKernel("k.comp", R"(struct Inner { vec2 p; float q; };
        struct Item { float a; vec3 b; uint c; mat3 m; Inner inner[2]; float list[3]; };
        buffer B { Item v[]; };
        void main() { v[0].a = v[1].m[2][1]; v[0].c = uint(v[1].inner[1].q); v[0].b.z = v[1].list[2]; })");
    run(onBuffer(R"("buffer": "struct", "count": 2, "fill": "iota")"));
    const auto data = runtime.read({"v"});
    Numbers offsets;
    for (const Field& field : fieldsOf(data->shape.element))
        offsets.push_back(field.offset);
    EXPECT_EQ(offsets, (Numbers{0, 16, 28, 32, 48, 64, 80, 88, 96, 104, 112, 116, 120}));
    EXPECT_EQ(data->shape.element.size, 128U);
    // An item has 23 numbers: m starts at 5, inner at 14 and list at 20.
    const Numbers v = numbers("v");
    EXPECT_EQ((Numbers{v[0], v[4], v[3]}), (Numbers{23 + 5 + 7, 23 + 14 + 5, 23 + 22}));
}

TEST_F(Compute, RowMajorMatricesPrintAsColumns) {
    writeKernel("k.comp", "layout(row_major) buffer B { mat2x3 v[]; };"
                          "void main() { v[0] = mat2x3(1, 2, 3, 4, 5, 6); }");
    run(onBuffer(R"("buffer": "struct", "count": 1)"));
    EXPECT_EQ(toJson(*runtime.read({"v"})), "[[[1,2,3],[4,5,6]]]");
    EXPECT_EQ(loadAs<float>(runtime.read({"v"})->at(0) + 4), 4);
}

TEST_F(Compute, BlocksMayHaveMembersBeforeTheirArray) {
    writeKernel("k.comp", "buffer v { uint size; vec3 items[]; };"
                          "void main() { size = uint(items.length()); items[1].z = 9.0; }");
    run(onBuffer(R"("buffer": "struct", "data": [[1, 2, 3], [4, 5, 6]])"));
    EXPECT_EQ(toJson(*runtime.read({"v"})), R"([{"size":2,"items":[[1,2,3],[4,5,9]]}])");
    EXPECT_EQ(runtime.read({"v"})->bytes.size(), 48U);
}

TEST_F(Compute, EveryTextureFormatHoldsItsData) {
    for (const TextureFormat& format : textureFormats()) {
        run(fmt::format(R"("resources": {{"a": {{"texture": "{0}", "size": [3, 2], "data": [{1}]}},
            "b": {{"texture": "{0}", "size": [3, 2], "fill": 1}}}}, "passes": [])",
                        format.name, join(Names(3 * format.channels, "0, 1"), ",")));
        Numbers alternating(6 * format.channels);
        for (std::size_t i = 0; i < alternating.size(); ++i)
            alternating[i] = i % 2;
        EXPECT_EQ(numbers("a"), alternating) << format.name;
        EXPECT_EQ(numbers("b"), Numbers(alternating.size(), 1)) << format.name;
    }
}

TEST_F(Compute, TexturesHaveLayersFiltersAndWrapping) {
    writeKernel("k.comp",
                R"(buffer B { float v[]; }; uniform sampler2D t; layout(r32f) uniform image2DArray stack;
        void main() {
            v[0] = texture(t, vec2(0.5, 0.5)).x; v[1] = texture(t, vec2(1.25, 0.5)).x;
            imageStore(stack, ivec3(0, 1, 1), imageLoad(stack, ivec3(0, 1, 0)) * 10.0);
        })");
    const auto sampled = [&](const std::string& keys) {
        run(R"("resources": {"v": {"buffer": "float", "count": 2},
            "stack": {"texture": "r32f", "size": [1, 2], "layers": 2, "fill": "iota"},
            "t": {"texture": "r32f", "size": [2, 1], "data": [2, 4])" +
            keys + R"(}}, "passes": [{"compute": "k.comp", "threads": 1}])");
        return numbers("v");
    };
    EXPECT_EQ(sampled(""), (Numbers{3, 4}));
    EXPECT_EQ(sampled(R"(, "filter": "nearest", "wrap": "repeat")"), (Numbers{4, 2}));
    EXPECT_EQ(sampled(R"(, "wrap": "border")"), (Numbers{3, 0}));
    EXPECT_EQ(numbers("stack"), (Numbers{0, 1, 2, 10}));
}

TEST_F(Compute, ThreadsRoundUpAndIndirectReadsABuffer) {
    write("k.comp", "layout(local_size_x = 4, local_size_y = 2) in; buffer B { uint v[]; };"
                    "void main() { atomicAdd(v[3], 1u); }");
    const auto threadsRun = [&](const char* size) {
        run(onBuffer(R"("buffer": "uint", "data": [2, 3, 1, 0])", size));
        return numbers("v")[3];
    };
    EXPECT_EQ(threadsRun(R"("threads": [5, 3])"), 8 * 4);
    EXPECT_EQ(threadsRun(R"("threads": 0)"), 0);
    EXPECT_EQ(threadsRun(R"("groups": [1, 2, 5])"), 8 * 10);
    EXPECT_EQ(threadsRun(R"("indirect": "v")"), 8 * 6);
}

TEST_F(Compute, WorkPastTheGroupLimitRunsInParts) {
    write("k.comp", R"(layout(local_size_x = 1) in; buffer B { uint v[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x + gl_WorkGroupID.y;
            for (uint k = 0u; k < 2u; ++k) v[i] += i + gl_NumWorkGroups.x * gl_NumWorkGroups.y;
        })");
    Numbers expected(70001);
    for (std::size_t i = 0; i < expected.size(); ++i)
        expected[i] = 2 * (i + expected.size());
    for (const char* size : {R"("threads": 70001)", R"("groups": [1, 70001])"}) {
        run(onBuffer(R"("buffer": "uint", "count": 70001)", size));
        EXPECT_TRUE(numbers("v") == expected) << size;
    }
}

TEST_F(Compute, WorkThatGrowsPastTheGroupLimitIsRefusedByName) {
    writeKernel("k.comp", "buffer B { uint v[]; }; void main() { v[3] = 1u; }");
    const std::string buffer =
        fmt::format(R"("buffer": "uint", "data": [1, {}, 1, 0])", deviceInfo().maxGroups[1] + 1);
    EXPECT_THAT(refusal(R"("resources": {"v": {)" + buffer + R"(}}, "passes": [{"repeat": 2, "passes": [
        {"compute": "k.comp", "groups": [1, "1 + iteration * 3e9"]}]}])"),
                HasSubstr("pass 'k' asks for"));
    if (deviceInfo().software) {
        EXPECT_THAT(refusal(onBuffer(buffer, R"("indirect": "v")")), HasSubstr("pass 'k' asks for"));
    }
}

TEST_F(Compute, BindingMistakesNameTheirLine) {
    const auto refused = [&](const std::string& line2, const std::string& statement) {
        writeKernel("k.comp", "buffer B { float v[]; };\n" + line2 + "\nvoid main() { " + statement + " }");
        return refusal(
            R"("params": {"gain": {"type": "vec2"}}, "resources": {"v": {"buffer": "float", "count": 1},
            "photo": {"texture": "rgba8", "size": [1, 1]}}, "passes": [{"compute": "k.comp", "threads": 1}])");
    };
    const auto says = [](const char* cause) { return AllOf(StartsWith("k.comp:2:"), HasSubstr(cause)); };
    EXPECT_THAT(refused("uniform float gian;", "v[0] = gian;"), says("did you mean 'gain'"));
    EXPECT_THAT(refused("uniform float gain;", "v[0] = gain;"), says("takes 1 number(s), and is given 2"));
    EXPECT_THAT(refused("uniform float lost;", "v[0] = lost; { float lost = 1.0; v[0] += lost; }"),
                says("nothing gives 'lost' a value"));
    EXPECT_THAT(refused("uniform sampler2D foto;", "v[0] = texture(foto, vec2(0)).x;"), says("'photo'"));
    EXPECT_THAT(refused("uniform usampler2D photo;", "v[0] = texture(photo, vec2(0)).x;"),
                says("as sampler2D"));
    EXPECT_THAT(refused("layout(r32f) uniform image2D photo;", "v[0] = imageLoad(photo, ivec2(0)).x;"),
                says("photo is rgba8"));
    EXPECT_THAT(refused("buffer P { float photo[]; };", "v[0] = photo[0];"), says("needs a buffer"));
}

TEST_F(Compute, ReadingFloatsAsIntegersIsAWarning) {
    writeKernel("k.comp", "buffer B { uint v[]; }; void main() { v[0] = 1u; }");
    run(onBuffer(oneFloat));
    EXPECT_THAT(messages(), AllOf(StartsWith("k.comp:1:"), HasSubstr("warning: v holds float")));
}

TEST_F(Compute, AKernelThatOnlyTheDriverAcceptsStillRuns) {
    if (deviceInfo().isVirtual || !contains(deviceInfo().features, "NV_ATOMIC_FLOAT"))
        GTEST_SKIP() << "needs a driver with GL_NV_shader_atomic_float";
    write("k.comp", R"(#extension GL_NV_shader_atomic_float : require
        layout(local_size_x = 4) in;
        struct Item { float sum; vec3 place; };
        buffer B { Item items[]; } v; layout(shared) uniform NoSpirvHasThis { float unused; };
        uniform sampler2D t; layout(r32f) uniform image2D picture;
        void main() {
        #ifdef GPULAB_HAS_NV_ATOMIC_FLOAT
            for (int i = 0; i < 2; ++i) atomicAdd(v.items[i].sum, texelFetch(t, ivec2(0), 0).x + v.items[i].place.x);
            imageStore(picture, ivec2(0), vec4(3));
        #endif
        })");
    run(R"("resources": {"v": {"buffer": "struct", "count": 2}, "picture": {"texture": "r32f", "size": [1, 1]},
        "t": {"texture": "r32f", "size": [1, 1], "fill": 0.5}},
        "passes": [{"compute": "k.comp", "threads": 7, "set": {"unused": 0}}])");
    runtime.advance({1});
    EXPECT_EQ(toJson(*runtime.read({"v"})), R"([{"sum":4,"place":[0,0,0]},{"sum":4,"place":[0,0,0]}])");
    EXPECT_EQ(numbers("picture"), Numbers{3});
    EXPECT_THAT(messages(), HasSubstr("note: this driver runs the kernel"));
}

TEST_F(Compute, TheDriversOwnErrorsNameTheUsersFile) {
    write("part.glsl", "\n\nfloat part() { return unheardOf; }");
    writeKernel("k.comp",
                "#extension GL_GPULAB_unheard_of : enable\n#include \"part.glsl\"\nvoid main() { part(); }");
    EXPECT_THAT(refusal(onBuffer(oneFloat)),
                AllOf(StartsWith("part.glsl:3:23: error"), HasSubstr("unheardOf")));
    EXPECT_EQ(fault, Fault::Kernel);
}

TEST_F(Compute, BareKernelsGetBuffersAndSliders) {
    const char* kernel = R"(#version 430
        layout(local_size_x = 64) in;
        readonly buffer In { float a[]; }; writeonly buffer Out { float b[]; };
        uniform uint n; uniform float gain = 2.5;
        void main() { uint i = gl_GlobalInvocationID.x; if (i < n) b[i] = a[i] * gain; })";
    EXPECT_EQ(runBare("scale.comp", kernel).params.size(), 2U);
    EXPECT_EQ(numbers("b").size(), 1024U);
    EXPECT_EQ(numbers("b").back(), 1023 * 2.5);
    request.params = {{"gain", "2"}, {"n", "3"}};
    runBare("scale.comp", kernel);
    EXPECT_EQ(numbers("b"), (Numbers{0, 2, 4}));
    request.params.erase("n");
    request.inputs["a"] = folder.write("a.csv", "7,8");
    runBare("scale.comp", kernel);
    EXPECT_EQ(numbers("b"), (Numbers{14, 16}));
}

TEST_F(Compute, ABareImageKernelTakesItsInputsSize) {
    request.inputs["source"] = folder.write("in.csv", "1,2,3\n4,5,6");
    runBare("image.comp", R"(layout(local_size_x = 2, local_size_y = 2) in;
        layout(r32f) writeonly uniform image2D result; layout(r32f) readonly uniform image2D source;
        void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(result, p, imageLoad(source, p) + 10.0 * p.y); })");
    EXPECT_EQ(numbers("result"), (Numbers{1, 2, 3, 14, 15, 16}));
}

} // namespace
} // namespace gpulab::test
