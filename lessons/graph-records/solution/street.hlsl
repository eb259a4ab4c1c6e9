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
    Moon.GroupIncrementOutputCount(1);

    bool built = !isGarden(plot);
    uint houses = built ? 1 : 0;
    ThreadNodeOutputRecords<Building> house =
        House.GetThreadNodeOutputRecords(houses);
    if (built) {
        house.Get().plot = plot;
        house.Get().floors = floorsOn(plot);
    }
    house.OutputComplete();

    uint trees = built ? 0 : 1;
    ThreadNodeOutputRecords<Garden> garden =
        Tree.GetThreadNodeOutputRecords(trees);
    if (!built)
        garden.Get().plot = plot;
    garden.OutputComplete();

    GroupNodeOutputRecords<Sky> sky =
        Stars.GetGroupNodeOutputRecords(1);
    sky.Get().stars[plot] = starOver(plot);
    sky.OutputComplete();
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

    uint n = house.floors;
    ThreadNodeOutputRecords<Storey> storeys =
        Windows.GetThreadNodeOutputRecords(n);
    for (uint i = 0; i < n; i++) {
        storeys.Get(i).plot = house.plot;
        storeys.Get(i).level = i;
    }
    storeys.OutputComplete();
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
