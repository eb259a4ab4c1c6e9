#include "materials.h"

struct Area { uint2 groups : SV_DispatchGrid; };

[Shader("node")]
[NodeIsProgramEntry]
[NodeLaunch("thread")]
void Entry(
    [MaxRecords(1)] NodeOutput<Area> Classify
) {
    ThreadNodeOutputRecords<Area> area =
        Classify.GetThreadNodeOutputRecords(1);
    area.Get().groups = (RenderSize + 15) / 16;
    area.OutputComplete();
}

// A thread for each pixel sends it to one of
// Shade[].
[Shader("node")]
[NodeLaunch("broadcasting")]
[NodeMaxDispatchGrid(1024, 1024, 1)]
[NumThreads(16, 16, 1)]
void Classify(
    DispatchNodeInputRecord<Area> area,
    uint2 at : SV_DispatchThreadID,
    [MaxRecords(256)]
    [NodeArraySize(MATERIALS)]
    [AllowSparseNodes]
    NodeOutputArray<Pixel> Shade
) {
    Pixel pixel = pixelAt(at);
    // TODO 1: choose by materialOf(pixel).
    uint index =
        pixel.height < SHORE ? WATER : GRASS;

    // TODO 3: where that node is missing, use
    // GRASS.

    bool send = all(at < RenderSize) &&
                Shade[index].IsValid();
    ThreadNodeOutputRecords<Pixel> record =
        Shade[index].GetThreadNodeOutputRecords(send);
    if (send)
        record.Get() = pixel;
    record.OutputComplete();
}

[Shader("node")]
[NodeID("Shade", WATER)]
[NodeLaunch("thread")]
void Water(ThreadNodeInputRecord<Pixel> input) {
    Pixel pixel = input.Get();
    RenderTarget[pixel.at] = shadeWater(pixel);
}

[Shader("node")]
[NodeID("Shade", GRASS)]
[NodeLaunch("thread")]
void Grass(ThreadNodeInputRecord<Pixel> input) {
    Pixel pixel = input.Get();
    RenderTarget[pixel.at] = shadeGrass(pixel);
}

#if HAS_ROCK_NODE
[Shader("node")]
[NodeID("Shade", ROCK)]
[NodeLaunch("thread")]
void Rock(ThreadNodeInputRecord<Pixel> input) {
    Pixel pixel = input.Get();
    RenderTarget[pixel.at] = shadeRock(pixel);
}
#endif

// TODO 2: add Shade[SNOW], which calls
// shadeSnow.
