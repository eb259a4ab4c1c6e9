#include "survey.h"

// All groups of a launch share this, and write
// to it.
struct [NodeTrackRWInputSharing] Swarm {
    uint groups : SV_DispatchGrid;
    uint id;
    Tally tally;
};
struct Summary {
    uint id;
    Tally tally;
};

[Shader("node")]
[NodeIsProgramEntry]
[NodeLaunch("broadcasting")]
[NodeDispatchGrid(1, 1, 1)]
[NumThreads(SWARMS, 1, 1)]
void Entry(
    uint id : SV_GroupIndex,
    [MaxRecords(SWARMS)] NodeOutput<Swarm> Scatter
) {
    ThreadNodeOutputRecords<Swarm> swarm =
        Scatter.GetThreadNodeOutputRecords(1);
    swarm.Get().groups = (dots + 63) / 64;
    swarm.Get().id = id;
    swarm.Get().tally = emptyTally();
    swarm.OutputComplete();
}

// A thread for each dot draws it, and adds it
// to the tally.
[Shader("node")]
[NodeLaunch("broadcasting")]
[NodeMaxDispatchGrid(MAX_DOTS / 64, 1, 1)]
[NumThreads(64, 1, 1)]
void Scatter(
    globallycoherent
    RWDispatchNodeInputRecord<Swarm> swarm,
    uint i : SV_DispatchThreadID,
    uint me : SV_GroupIndex,
    uint group : SV_GroupID,
    [MaxRecords(1)] NodeOutput<Summary> Report
) {
    uint id = swarm.Get().id;
    if (i < dots) {
        int2 p = positionOf(id, i);
        drawDot(id, p);
        InterlockedAdd(swarm.Get().tally.count, 1);

        InterlockedMin(swarm.Get().tally.low.x, p.x);
        InterlockedMin(swarm.Get().tally.low.y, p.y);
        InterlockedMax(swarm.Get().tally.high.x, p.x);
        InterlockedMax(swarm.Get().tally.high.y, p.y);

        uint bin = binOf(p);
        InterlockedAdd(swarm.Get().tally.bins[bin], 1);
    }

    Barrier(NODE_INPUT_MEMORY,
            DEVICE_SCOPE | GROUP_SYNC);
    bool last = swarm.FinishedCrossGroupSharing();

    GroupNodeOutputRecords<Summary> summary =
        Report.GetGroupNodeOutputRecords(last ? 1 : 0);
    if (last && me == 0) {
        summary.Get().id = id;
        summary.Get().tally = swarm.Get().tally;
    }
    summary.OutputComplete();
}

[Shader("node")]
[NodeLaunch("thread")]
void Report(ThreadNodeInputRecord<Summary> input) {
    drawTally(input.Get().id, input.Get().tally);
}
