#include "compiler/hlsl/module.h"
#include "emitter_fixture.h"

namespace gpulab::test {
namespace {

using testing::ElementsAre;
using Offsets = std::vector<std::size_t>;

class HlslMemory : public EmitterFixture {
protected:
    /// The byte offset of each member of a cbuffer, by reading them all.
    Offsets offsetsOf(const Names& names, const std::string& members) {
        std::string text = "RWStructuredBuffer<float> sum; struct S { float4 v; float w; }; cbuffer C {" +
                           members + "}; [numthreads(1, 1, 1)] void main() {";
        for (const std::string& name : names)
            text += "sum[0] += (float)" + name + ";";
        Sources sources;
        const hlsl::Module module(folder.write("c.hlsl", text + "}"), sources, {});
        Offsets offsets(names.size());
        for (const BlockInfo& block : module.translateKernel("", {}).blocks)
            for (std::size_t i = 0; i < names.size(); ++i)
                if (const Layout* member = findNamed(block.layout.children, names[i].substr(0, 1)))
                    offsets[i] = member->offset;
        return offsets;
    }
};

TEST_F(HlslMemory, CbuffersPackIntoRows) {
    const Names abc{"a", "b", "c"};
    EXPECT_EQ(offsetsOf(abc, "float4 a; float2 b; float2 c;"), (Offsets{0, 16, 24}));
    EXPECT_EQ(offsetsOf(abc, "float2 a; float4 b; float2 c;"), (Offsets{0, 16, 32}));
    EXPECT_EQ(offsetsOf(abc, "float a; float3 b; float c;"), (Offsets{0, 4, 16}));
    EXPECT_EQ(offsetsOf(abc, "float a; double b; bool c;"), (Offsets{0, 8, 16}));
    EXPECT_EQ(offsetsOf({"a", "b[0]", "c"}, "float a; float b[3]; float c;"), (Offsets{0, 16, 52}));
    EXPECT_EQ(offsetsOf({"a", "b.w", "c"}, "float a; S b; float4 c;"), (Offsets{0, 16, 48}));
    EXPECT_EQ(offsetsOf(abc, "float a; float2x3 b; float c;"), (Offsets{0, 16, 56}));
    EXPECT_EQ(offsetsOf(abc, "float a; row_major float2x3 b; float c;"), (Offsets{0, 16, 44}));
    EXPECT_EQ(
        offsetsOf(abc, "float a : packoffset(c2.y); float2 b : packoffset(c0.z); float c : packoffset(c1);"),
        (Offsets{36, 8, 16}));
}

TEST_F(HlslMemory, BadPackOffsetsAreRefused) {
    const std::string main = "}; [numthreads(1, 1, 1)] void main() { put(b.x); }";
    EXPECT_THAT(refused("cbuffer C { float4 a : packoffset(c0);\nfloat b : packoffset(c0.w);" + main),
                AllOf(StartsWith("k.hlsl:2:"), HasSubstr("overlaps")));
    EXPECT_THAT(refused("cbuffer C {\nfloat3 b : packoffset(c0.z);" + main),
                AllOf(StartsWith("k.hlsl:2:"), HasSubstr("packoffset")));
}

TEST_F(HlslMemory, ACbufferReadsABufferOfItsName) {
    // Each word holds its own number.
    EXPECT_THAT(reported(R"(
        cbuffer C { float a; float3 b; float list[2]; float c; float4x4 m; row_major float4x4 r; float2x3 s; };
        [numthreads(1, 1, 1)] void main() {
            put(a); put(b.z); put(list[one]); put(c); put(m[1][2]); put(r[1][2]); put(s[one][2]); put(s._12);
        })",
                         R"("C": {"buffer": "float", "count": 56, "fill": "iota"})"),
                ElementsAre(0, 3, 8, 9, 21, 34, 53, 48));
}

TEST_F(HlslMemory, CbufferMembersTakeValuesByName) {
    EXPECT_THAT(reported(R"(
        struct Light { float power; float3 colour; };
        cbuffer C { int unused; float2 input; bool on; };
        ConstantBuffer<Light> light;
        [numthreads(1, 1, 1)] void main() { Light copy = light; put(input.y); put(on); put(copy.colour.z); })",
                         "", R"("set": {"input": [1, 2], "on": 1, "power": 3, "colour": [4, 5, 6]})"),
                ElementsAre(2, 1, 6));
}

TEST_F(HlslMemory, StructuredBuffersPackTightly) {
    EXPECT_THAT(reported(R"(
        struct Item { float a; float3 b; float2x2 m; float list[2]; };
        RWStructuredBuffer<Item> items;
        [numthreads(1, 1, 1)] void main() {
            uint count, stride; items.GetDimensions(count, stride); put(count); put(stride);
            Item item = items[one]; put(item.b.x); put(item.m[0][1]); put(items[1].list[one]);
            items[0] = item; items[0].b.zx = float2(-1, -2); items[0].m[one] += 100;
        })",
                         R"("items": {"buffer": "float", "count": 20, "fill": "iota"})"),
                ElementsAre(2, 40, 11, 16, 19));
    EXPECT_THAT(numbers("items"), ElementsAre(10, -2, 12, -1, 14, 115, 16, 117, 18, 19, 10, 11, 12, 13, 14,
                                              15, 16, 17, 18, 19));
}

TEST_F(HlslMemory, ByteAddressBuffersHoldAnyType) {
    EXPECT_THAT(reported(R"(
        struct Wide { bool flag; double real; int64_t whole; int list[70]; };
        RWByteAddressBuffer bytes;
        [numthreads(1, 1, 1)] void main() {
            uint size; bytes.GetDimensions(size); put(size);
            put(bytes.Load3(8 * one).z);
            Wide wide = (Wide)one; wide.real = 2.5; wide.whole = -3; wide.list[69] = 4;
            bytes.Store<Wide>(16, wide);
            wide = bytes.Load<Wide>(16 * one);
            put(wide.flag); put(wide.real); put(wide.whole); put(wide.list[69]);
            put(asint(bytes.Load(36))); put(bytes.Load(316));
        })",
                         R"("bytes": {"buffer": "uint", "count": 100, "fill": "iota"})"),
                ElementsAre(400, 4, 1, 2.5, -3, 4, -1, 4));
}

TEST_F(HlslMemory, OutOfBoundsReadsZeroAndDropsWrites) {
    EXPECT_THAT(reported(R"(
        RWStructuredBuffer<float3> triples; RWByteAddressBuffer bytes; Texture2D<float> picture;
        groupshared int tile[4];
        [numthreads(1, 1, 1)] void main() {
            triples[one] = 9; triples[0x55555556 * one] = 9; put(triples[one].x);
            uint2 pair = bytes.Load2(4); put(pair.x); put(pair.y); bytes.Store2(4, uint2(7, 8));
            uint old = 5; bytes.InterlockedAdd(8, 1, old); put(old);
            tile[100000000 * one] = 1; put(tile[-one]);
            put(picture[uint2(1, 1)]); put(picture[uint2(2, 1)]); put(picture.Load(int3(-1, 0, 0)));
        })",
                         R"("triples": {"buffer": "float", "count": 4, "fill": 1},
                            "bytes": {"buffer": "uint", "count": 2, "fill": 3},
                            "picture": {"texture": "r32f", "size": [2, 2], "fill": 6})"),
                ElementsAre(0, 3, 0, 0, 0, 6, 0, 0));
    EXPECT_THAT(numbers("triples"), ElementsAre(1, 1, 1, 1));
    EXPECT_THAT(numbers("bytes"), ElementsAre(3, 7));
}

TEST_F(HlslMemory, AtomicsWorkOnEveryMemory) {
    EXPECT_THAT(reported(R"(
        struct Odd { uint count; int2 range; };
        globallycoherent RWStructuredBuffer<Odd> odd; RWStructuredBuffer<int2> pairs;
        RWByteAddressBuffer bytes; RWTexture2D<uint> image;
        groupshared uint bits; groupshared int2 lowest;
        [numthreads(8, 1, 1)] void main(int i : SV_GroupIndex) {
            if (i == 0) { bits = 0; lowest = 0; }
            GroupMemoryBarrierWithGroupSync();
            InterlockedOr(bits, 1u << i); InterlockedMin(lowest[i % 2], -i);
            InterlockedAdd(odd[0].count, 2); InterlockedMin(odd[0].range.x, i - 3); InterlockedMax(odd[0].range[one], i - 3);
            InterlockedAdd(pairs[0].y, -i); bytes.InterlockedMin(0, i - 5); InterlockedMax(image[uint2(1, 0)], i);
            AllMemoryBarrierWithGroupSync();
            if (i > 0) return;
            put(bits); put(lowest.x); put(lowest.y); put(odd[0].count); put(odd[0].range.x); put(odd[0].range.y);
            put(pairs[0].y); put(asint(bytes.Load(0)));
            float old; InterlockedCompareExchange(image[uint2(1, 0)], 7, 20, old); put(old);
            InterlockedCompareStore(bits, 0, 1); InterlockedExchange(bits, 3, old); put(old);
        })",
                         R"("odd": {"buffer": "int", "count": 3}, "pairs": {"buffer": "ivec2", "count": 1},
                            "bytes": {"buffer": "int", "count": 1}, "image": {"texture": "r32ui", "size": [2, 1]})"),
                ElementsAre(255, -6, -7, 16, -3, 4, -28, -5, 7, 255));
    EXPECT_THAT(numbers("image"), ElementsAre(0, 20));
}

TEST_F(HlslMemory, TexturesSampleAndImagesChangeInPlace) {
    EXPECT_THAT(reported(R"(
        Texture2D<float> ramp; SamplerState smooth; RWTexture2DArray<float2> layers;
        float middle(Texture2D<float> from, SamplerState how) { return from.SampleLevel(how, float2(0.5, 0.5), 0); }
        [numthreads(1, 1, 1)] void main() {
            put(middle(ramp, smooth));
            float4 four = ramp.Gather(smooth, float2(0.5, 0.5)); put(four.x); put(four.y); put(four.z); put(four.w);
            float w, h, n; layers.GetDimensions(w, h, n); put(w); put(n);
            put(ramp.Load(int3(0, 0, 0), int2(1, 1)));
            layers[uint3(0, 0, 1)] = float2(1, 2); layers[uint3(0, 0, 0)] += 5;
        })",
                         R"("ramp": {"texture": "r32f", "size": [2, 2], "data": [0, 2, 4, 6]},
                            "layers": {"texture": "rg16f", "size": [1, 1], "layers": 2, "fill": 1})"),
                ElementsAre(3, 4, 6, 2, 0, 1, 2, 6));
    EXPECT_THAT(numbers("layers"), ElementsAre(6, 6, 1, 2));
}

TEST_F(HlslMemory, ResourcesPassThroughFunctionsAndLocals) {
    const std::string head = "RWStructuredBuffer<int> a, b;\n";
    const std::string resources =
        R"("a": {"buffer": "int", "data": [1]}, "b": {"buffer": "int", "data": [2]})";
    EXPECT_THAT(reported(head + R"(
        int bump(RWStructuredBuffer<int> list) { return list[0] += 10; }
        RWStructuredBuffer<int> second() { return b; }
        [numthreads(1, 1, 1)] void main() {
            RWStructuredBuffer<int> held = a;
            put(bump(held)); put(bump(second())); put(a[0]);
        })",
                         resources),
                ElementsAre(11, 12, 11));
}

TEST_F(HlslMemory, RecordHandlesPassThroughFunctions) {
    writeHlsl(R"(
        struct Item { bool flag; float3 at; int list[3]; };
        void fill(ThreadNodeOutputRecords<Item> made, int i) {
            made[i] = (Item)i; made[i].at.zx = float2(7, 8); made.Get(i).list[i] -= 5;
        }
        void send(NodeOutput<Item> to) {
            ThreadNodeOutputRecords<Item> made;
            made = to.GetThreadNodeOutputRecords(2);
            fill(made, 0); fill(made, one);
            made.OutputComplete();
        }
        [Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
        void Entry([MaxRecords(2)] [NodeArraySize(1)] NodeOutputArray<Item> Sink) { send(Sink[one - 1]); }
        void report(Item item) { put(item.at.x); put(item.at.y); put(item.at.z); put(item.list[0]); put(item.list[1]); }
        void read(RWThreadNodeInputRecord<Item> input) {
            InterlockedMin(input.Get().list[0], -2);
            if (input.Get().flag) report(input.Get());
        }
        [Shader("node")] [NodeLaunch("thread")] void Sink(RWThreadNodeInputRecord<Item> input) { read(input); })");
    run(R"("resources": {"results": {"buffer": "float", "count": 6}}, "passes": [{"graph": "k.hlsl"}])");
    EXPECT_THAT(numbers("results"), ElementsAre(5, 8, 1, 7, -2, -4));
}

} // namespace
} // namespace gpulab::test
