#include "chart.h"

struct Tag {
    int2 position;
    uint value;
};
struct Job {
    // TODO 2: mark this field as the record's
    // grid.
    uint2 groups;
    Rect rect;
};

// A thread for each bar sends a rectangle and a
// label.
[Shader("node")]
[NodeIsProgramEntry]
[NodeLaunch("broadcasting")]
[NodeDispatchGrid(1, 1, 1)]
[NumThreads(MAX_BARS, 1, 1)]
void Entry(
    uint bar : SV_GroupIndex,
    [MaxRecords(MAX_BARS)] NodeOutput<Rect> Merge,
    [MaxRecords(MAX_BARS)] NodeOutput<Tag> Label
) {
    uint n = bar < bars ? 1 : 0;
    ThreadNodeOutputRecords<Rect> rect =
        Merge.GetThreadNodeOutputRecords(n);
    ThreadNodeOutputRecords<Tag> tag =
        Label.GetThreadNodeOutputRecords(n);
    if (n == 1) {
        rect.Get() = rectOf(bar);
        tag.Get().position = above(rectOf(bar));
        tag.Get().value = values[bar];
    }
    rect.OutputComplete();
    tag.OutputComplete();
}

// TODO 1: make this a thread launch, and print
// the record's value with PrintUint.
[Shader("node")]
[NodeLaunch("broadcasting")]
[NodeDispatchGrid(1, 1, 1)]
[NumThreads(1, 1, 1)]
void Label(DispatchNodeInputRecord<Tag> input) {
    Cursor cursor =
        Cursor(input.Get().position, 2, INK);
    Print(cursor, "??");
}

// A thread for each pixel.
[Shader("node")]
[NodeLaunch("broadcasting")]
// TODO 2: let each record choose, up to 80 x
// 45.
[NodeDispatchGrid(3, 3, 1)]
[NumThreads(TILE, TILE, 1)]
void Fill(
    DispatchNodeInputRecord<Job> input,
    uint2 offset : SV_DispatchThreadID,
    uint2 group : SV_GroupID
) {
    Rect rect = input.Get().rect;
    if (all(offset < rect.size))
        paint(rect, offset, group);
}

Job jobFor(Rect rect) {
    Job job;
    job.groups = (rect.size + TILE - 1) / TILE;
    job.rect = rect;
    return job;
}

// Whether b carries on where a ends, to the
// right.
bool continues(Rect a, Rect b) {
    return a.corner.x + a.size.x == b.corner.x &&
           a.corner.y == b.corner.y &&
           a.size.y == b.size.y && a.colour == b.colour;
}

// Gets a batch of one or two rectangles.
[Shader("node")]
[NodeLaunch("coalescing")]
[NumThreads(1, 1, 1)]
void Merge(
    [MaxRecords(2)]
    GroupNodeInputRecords<Rect> batch,
    [MaxRecords(2)] NodeOutput<Job> Fill
) {
    Rect a = batch.Get(0);
    Rect b = batch.Get(batch.Count() - 1);
    // TODO 3: this loses the second of each
    // pair.
    uint n = 1;

    // TODO 4: if either one continues the
    // other, make `a` cover both, and send only
    // that.

    GroupNodeOutputRecords<Job> jobs =
        Fill.GetGroupNodeOutputRecords(n);
    jobs.Get(0) = jobFor(a);
    if (n == 2)
        jobs.Get(1) = jobFor(b);
    jobs.OutputComplete();
}
