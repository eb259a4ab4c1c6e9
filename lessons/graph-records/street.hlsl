#include "scenery.h"

// The records: what one node sends to the next.
struct Building {
    uint plot;
    uint floors;
};
struct Storey {
    uint plot;
    uint level;
};
struct Garden { uint plot; };
struct Sky { int2 stars[PLOTS]; };

// One group, with a thread for each plot. An
// output leads to the node that has its name.
[Shader("node")]
[NodeIsProgramEntry]
[NodeLaunch("broadcasting")]
[NodeDispatchGrid(1, 1, 1)]
[NumThreads(PLOTS, 1, 1)]
void Entry(
    uint plot : SV_GroupIndex,
    [MaxRecords(1)] EmptyNodeOutput Moon,
    [MaxRecords(PLOTS)]
    NodeOutput<Building> House,
    [MaxRecords(PLOTS)] NodeOutput<Garden> Tree,
    [MaxRecords(1)] NodeOutput<Sky> Stars
) {
    // TODO 1: send Moon one empty record.

    bool built = !isGarden(plot);
    uint houses = built ? 1 : 0;
    ThreadNodeOutputRecords<Building> house =
        House.GetThreadNodeOutputRecords(houses);
    if (built) {
        house.Get().plot = plot;
        // TODO 2: the plan says floorsOn(plot).
        house.Get().floors = 1;
    }
    house.OutputComplete();

    // TODO 3: send Tree a record for each plot
    // that is not built on.

    // TODO 4: send Stars one record from the
    // whole group. Each thread puts
    // starOver(plot) in it.
}

[Shader("node")]
[NodeLaunch("thread")]
void House(
    ThreadNodeInputRecord<Building> input,
    [MaxRecords(MAX_FLOORS)]
    NodeOutput<Storey> Windows
) {
    Building house = input.Get();
    drawWalls(house.plot, house.floors);

    // TODO 5: send Windows a record for each
    // floor, with levels from 0.
}

[Shader("node")]
[NodeLaunch("thread")]
void Windows(ThreadNodeInputRecord<Storey> input) {
    Storey storey = input.Get();
    drawWindows(storey.plot, storey.level);
}

[Shader("node")]
[NodeLaunch("thread")]
void Tree(ThreadNodeInputRecord<Garden> input) {
    drawTree(input.Get().plot);
}

[Shader("node")]
[NodeLaunch("thread")]
void Stars(ThreadNodeInputRecord<Sky> input) {
    drawConstellation(input.Get().stars);
}

// It needs no data, so it has no input.
[Shader("node")]
[NodeLaunch("thread")]
void Moon() {
    drawMoon();
}
