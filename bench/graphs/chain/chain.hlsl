// Records pass through 32 levels: all of the time is the scheduler's.
RWStructuredBuffer<uint> visits;

struct Baton {
    uint depth;
};

[Shader("node")]
[NodeIsProgramEntry]
[NodeLaunch("thread")]
[NodeMaxRecursionDepth(31)]
void Link(ThreadNodeInputRecord<Baton> input, [MaxRecords(1)] [NodeId("Link")] NodeOutput<Baton> output) {
    const bool goesOn = GetRemainingRecursionLevels() > 0;
    ThreadNodeOutputRecords<Baton> next = output.GetThreadNodeOutputRecords(goesOn);
    if (goesOn)
        next.Get().depth = input.Get().depth + 1;
    else
        InterlockedMax(visits[0], input.Get().depth);
    next.OutputComplete();
}
