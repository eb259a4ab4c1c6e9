// Each takes what lesson.json calls by its name.
StructuredBuffer<uint> values;
RWStructuredBuffer<uint> total;
uniform uint limit;

struct Item {
    uint value;
};

[Shader("node")]
[NodeIsProgramEntry]
[NodeLaunch("broadcasting")]
[NodeDispatchGrid(1, 1, 1)]
[NumThreads(64, 1, 1)]
void Entry(
    uint i : SV_GroupIndex,
    [MaxRecords(64)] NodeOutput<Item> Add
) {
    uint value = values[i];
    // Task 1: want only values below the limit.
    // TODO
    bool wanted = true;
    ThreadNodeOutputRecords<Item> item =
        Add.GetThreadNodeOutputRecords(wanted);
    if (wanted)
        item.Get().value = value;
    item.OutputComplete();
}

[Shader("node")]
[NodeLaunch("thread")]
void Add(ThreadNodeInputRecord<Item> item) {
    InterlockedAdd(total[0], item.Get().value);
}
