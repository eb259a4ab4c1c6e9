// The geometry of the tree and of the ring.
#pragma once
#include "Common.h"

cbuffer Params {
    int radius;
    int hole;
};

// It runs from centre - reach to centre +
// reach.
struct Branch {
    int2 centre;
    int2 reach;
};

Branch trunk() {
    Branch branch;
    branch.centre = int2(142, 180);
    branch.reach = int2(0, 88);
    return branch;
}

// Crosses its parent's end, at 70% of the
// length.
Branch childAt(Branch parent, int end) {
    Branch child;
    child.centre = parent.centre + end * parent.reach;
    child.reach = parent.reach.yx * 7 / 10;
    return child;
}

// It stops short of its ends, where the
// children will be, so that no pixel is painted
// twice.
void drawBranch(Branch branch, uint generation) {
    int2 extent = max(abs(branch.reach) - 2, 1);
    float3 colour = lerp(float3(1, 0.6, 0.25),
                         float3(0.3, 0.9, 0.7),
                         generation / 7.0);
    FillRect(branch.centre - extent,
             branch.centre + extent, colour);
}

// A square on a board of 256 x 256.
struct Cell {
    int2 corner;
    int size;
};

Cell quarterOf(Cell cell, uint i) {
    Cell quarter;
    quarter.size = cell.size / 2;
    quarter.corner =
        cell.corner + int2(i % 2, i / 2) * quarter.size;
    return quarter;
}

// Whether a circle passes through the cell.
bool crosses(Cell cell, int2 centre, int r) {
    int2 low = cell.corner - centre;
    int2 high = low + cell.size;
    int2 nearest = max(max(low, -high), 0);
    int2 furthest = max(-low, high);
    return dot(nearest, nearest) < r * r &&
           dot(furthest, furthest) > r * r;
}

// The ring is a disc with a hole off its
// centre.
static const int2 DISC = int2(128, 128);
static const int2 HOLE = int2(150, 110);

bool inRing(int2 p) {
    return dot(p - DISC, p - DISC) < radius * radius &&
           dot(p - HOLE, p - HOLE) >= hole * hole;
}

bool onOutline(Cell cell) {
    return crosses(cell, DISC, radius) ||
           crosses(cell, HOLE, hole);
}

// The cell's middle decides its colour. Smaller
// cells are brighter.
void drawCell(Cell cell) {
    float3 colour = inRing(cell.corner + cell.size / 2)
        ? float3(0.45, 0.75, 1)
        : float3(0.22, 0.24, 0.34);
    colour *= 1.1 - 0.08 * firstbithigh(uint(cell.size));
    // On screen, 4 units of the board are 5
    // pixels.
    int2 origin = int2(298, 20);
    int2 first = cell.corner * 5 / 4;
    int2 end = (cell.corner + cell.size) * 5 / 4;
    int gap = cell.size > 2 ? 1 : 0;
    FillRect(origin + first, origin + end - 1 - gap,
             colour);
}
