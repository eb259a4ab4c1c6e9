// Each frame, Entry runs once on a white
// RenderTarget. Common.h has text, shapes,
// RenderSize and Time.
#include "Common.h"

struct Disc {
    float2 centre;
    uint number;
};

[Shader("node")]
[NodeIsProgramEntry]
[NodeLaunch("broadcasting")]
[NodeDispatchGrid(1, 1, 1)]
[NumThreads(8, 1, 1)]
void Entry(
    uint me : SV_GroupIndex,
    [MaxRecords(8)] NodeOutput<Disc> Draw
) {
    ThreadNodeOutputRecords<Disc> disc =
        Draw.GetThreadNodeOutputRecords(1);
    float2 share = float2((me + 1) / 9.0, 0.5);
    disc.Get().centre = RenderSize * share;
    disc.Get().number = me;
    disc.OutputComplete();
}

[Shader("node")]
[NodeLaunch("thread")]
void Draw(ThreadNodeInputRecord<Disc> input) {
    Disc disc = input.Get();
    float3 colour = UintToColor(disc.number).rgb;
    FillCircle(disc.centre, 48, colour);

    int2 below = int2(disc.centre) + int2(-16, 72);
    Cursor cursor = Cursor(below, 4);
    PrintUint(cursor, disc.number);
}
