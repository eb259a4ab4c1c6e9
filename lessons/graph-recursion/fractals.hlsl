#include "shapes.h"

// Sends the tree's trunk, and 4 x 4 cells to
// start on.
[Shader("node")]
[NodeIsProgramEntry]
[NodeLaunch("broadcasting")]
[NodeDispatchGrid(1, 1, 1)]
[NumThreads(4, 4, 1)]
void Entry(
    uint2 me : SV_GroupThreadID,
    [MaxRecords(1)] NodeOutput<Branch> Grow,
    [MaxRecords(16)] NodeOutput<Cell> Split
) {
    GroupNodeOutputRecords<Branch> first =
        Grow.GetGroupNodeOutputRecords(1);
    if (all(me == 0))
        first.Get() = trunk();
    first.OutputComplete();

    ThreadNodeOutputRecords<Cell> cell =
        Split.GetThreadNodeOutputRecords(1);
    cell.Get().corner = 64 * me;
    cell.Get().size = 64;
    cell.OutputComplete();
}

// Draws a branch, and sends itself the next
// ones.
[Shader("node")]
[NodeLaunch("thread")]
[NodeMaxRecursionDepth(TREE_DEPTH)]
void Grow(
    ThreadNodeInputRecord<Branch> input,
    [MaxRecords(2)] [NodeID("Grow")]
    NodeOutput<Branch> next
) {
    Branch branch = input.Get();
    uint remaining = GetRemainingRecursionLevels();
    // TODO 2: the trunk is generation 0, its
    // children are generation 1, and so on.
    uint generation = 0;
    drawBranch(branch, generation);

    // TODO 1: grow from the other end, -1, as
    // well.
    uint n = remaining > 0 ? 1 : 0;
    ThreadNodeOutputRecords<Branch> children =
        next.GetThreadNodeOutputRecords(n);
    if (n > 0) {
        children.Get(0) = childAt(branch, +1);
    }
    children.OutputComplete();
}

// Either draws a cell, or sends itself its
// quarters.
[Shader("node")]
[NodeLaunch("thread")]
[NodeMaxRecursionDepth(CELL_DEPTH)]
void Split(
    ThreadNodeInputRecord<Cell> input,
    [MaxRecords(4)] [NodeID("Split")]
    NodeOutput<Cell> next
) {
    Cell cell = input.Get();
    // TODO 3: split while levels remain, and
    // send quarterOf(cell, i) for i from 0 to
    // 3.
    // TODO 4: split only where onOutline(cell).
    bool split = false;

    if (!split)
        drawCell(cell);
}
