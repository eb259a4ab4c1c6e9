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
    uint generation = TREE_DEPTH - remaining;
    drawBranch(branch, generation);

    uint n = remaining > 0 ? 2 : 0;
    ThreadNodeOutputRecords<Branch> children =
        next.GetThreadNodeOutputRecords(n);
    if (n > 0) {
        children.Get(0) = childAt(branch, +1);
        children.Get(1) = childAt(branch, -1);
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
    bool split = GetRemainingRecursionLevels() > 0 &&
                 onOutline(cell);
    ThreadNodeOutputRecords<Cell> quarters =
        next.GetThreadNodeOutputRecords(split ? 4 : 0);
    if (split)
        for (uint i = 0; i < 4; i++)
            quarters.Get(i) = quarterOf(cell, i);
    quarters.OutputComplete();

    if (!split)
        drawCell(cell);
}
