// A record of 16 bytes from each thread to a thread of its own, which reads all of it.
// The tally counts one record in 4,096, and then every damaged one.
RWStructuredBuffer<uint> tally;

struct Start {
    uint2 grid : SV_DispatchGrid;
};

struct Item {
    uint4 words;
};

uint4 WordsOf(uint id) {
    return id * uint4(1, 3, 5, 7);
}

[Shader("node")]
[NodeIsProgramEntry]
[NodeLaunch("broadcasting")]
[NodeMaxDispatchGrid(16, 4096, 1)]
[NumThreads(256, 1, 1)]
void Produce(DispatchNodeInputRecord<Start> start, uint2 thread : SV_DispatchThreadID,
             [MaxRecords(256)] NodeOutput<Item> Consume) {
    ThreadNodeOutputRecords<Item> item = Consume.GetThreadNodeOutputRecords(1);
    item.Get().words = WordsOf(thread.y * 4096 + thread.x);
    item.OutputComplete();
}

[Shader("node")]
[NodeLaunch("thread")]
void Consume(ThreadNodeInputRecord<Item> item) {
    const uint4 words = item.Get().words;
    if (any(words != WordsOf(words.x)))
        InterlockedAdd(tally[1], 1);
    else if (words.x % 4096 == 4095)
        InterlockedAdd(tally[0], 1);
}
