// Where the dots are, and how a tally is drawn.
#pragma once
#include "Common.h"

static const uint SWARMS = 3;
static const uint MAX_DOTS = 4096;
static const uint BINS = 16;

cbuffer Params {
    uint dots;
    int spread;
};
StructuredBuffer<uint> dice; // one for each dot

struct Tally {
    uint count;
    int2 low;  // the corners of a box around the dots
    int2 high;
    uint bins[BINS];
};

// Its box is inside out, so any dot will
// replace it.
Tally emptyTally() {
    Tally tally = (Tally)0;
    tally.low = 1000;
    tally.high = -1000;
    return tally;
}

// Three dice of 32 sides make a bell from -46
// to 47.
int bell(uint bits) {
    uint3 three = uint3(bits, bits >> 5, bits >> 10) & 31;
    return int(three.x + three.y + three.z) - 46;
}

// From the middle of the swarm's panel.
int2 positionOf(uint id, uint i) {
    uint bits = dice[id * MAX_DOTS + i];
    int2 p = 2 * int2(bell(bits), bell(bits >> 15));
    if (id == 1) // a streak
        p.y = (p.y - 2 * p.x) / 3;
    if (id == 2) // two clumps
        p = p / 2 + (i % 3 == 0 ? -45 : 45);
    return p * spread / 100;
}

uint binOf(int2 p) {
    return uint(p.x + 96) / 12;
}

int2 middleOf(uint id) {
    return int2(108 + 212 * id, 156);
}

float3 colourOf(uint id) {
    return id == 0 ? float3(1, 0.72, 0.3)
         : id == 1 ? float3(0.35, 0.85, 0.7)
                   : float3(0.65, 0.6, 1);
}

// Dots may overlap, but then they write the
// same colour.
void drawDot(uint id, int2 p) {
    int2 at = middleOf(id) + p;
    FillRect(at, at + 1, colourOf(id));
}

void drawTally(uint id, Tally tally) {
    int2 middle = middleOf(id);
    float3 ink = float3(0.9, 0.92, 0.96);
    Cursor cursor =
        Cursor(middle - int2(72, 136), 2, ink);
    PrintUint(cursor, tally.count);
    Print(cursor, " dots");

    if (all(tally.low <= tally.high))
        DrawRect(middle + tally.low - 4,
                 middle + tally.high + 5, 1.2, ink);

    uint most = 1;
    for (uint i = 0; i < BINS; i++)
        most = max(most, tally.bins[i]);
    for (uint bin = 0; bin < BINS; bin++) {
        int height = 72 * tally.bins[bin] / most;
        int2 foot = middle + int2(12 * bin - 95, 188);
        FillRect(foot - int2(0, height),
                 foot + int2(9, 0), colourOf(id));
    }
}
