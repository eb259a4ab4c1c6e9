// The street's plan, and how each thing is
// drawn. No two nodes paint the same pixel, so
// their order does not matter.
#pragma once
#include "Common.h"

static const uint PLOTS = 12;
static const uint MAX_FLOORS = 6;
static const int GROUND = 324;

cbuffer Params {
    uint gardens;
    uint lamps;
};
StructuredBuffer<uint> dice; // 32 for each plot

// A number from 0 to sides - 1.
uint roll(uint plot, uint die, uint sides) {
    return dice[32 * plot + die] % sides;
}

bool isGarden(uint plot) {
    return roll(plot, 0, 100) < gardens;
}

uint floorsOn(uint plot) {
    return 2 + roll(plot, 1, MAX_FLOORS - 1);
}

int2 starOver(uint plot) {
    return int2(36 + 40 * plot, 36 + roll(plot, 2, 80));
}

int leftOf(uint plot) {
    return 10 + 52 * plot;
}

float3 rgb(uint hex) {
    return (uint3(hex >> 16, hex >> 8, hex) & 255)
        / 255.0;
}

// A floor is 48 x 24, with two holes for
// windows.
void drawWalls(uint plot, uint floors) {
    const uint paints[4] = {
        0xc8645a, 0x4f8f9c, 0xc99a5b, 0x5a78c8};
    float3 paint = rgb(paints[roll(plot, 3, 4)]);
    int eaves = 24 * min(floors, MAX_FLOORS);
    for (int up = 0; up < eaves + 18; up++)
        for (int x = 0; x < 48; x++) {
            bool roof = up >= eaves;
            bool hole = roof
                ? min(x, 47 - x) < up - eaves
                : x % 20 >= 8 && (up + 18) % 24 < 12;
            if (!hole)
                RenderTarget[uint2(leftOf(plot) + x,
                                   GROUND - 1 - up)] =
                    float4(roof ? rgb(0x23203a) : paint,
                           1);
        }
}

void drawWindows(uint plot, uint level) {
    for (uint side = 0; side < 2; side++) {
        bool lit =
            roll(plot, 4 + 2 * level + side, 100) < lamps;
        int2 corner = int2(leftOf(plot) + 8 + 20 * side,
                           GROUND - 18 - 24 * level);
        FillRect(corner, corner + 11,
                 rgb(lit ? 0xffe08a : 0x1a1c33));
    }
}

void drawTree(uint plot) {
    int2 foot = int2(leftOf(plot) + 24, GROUND - 1);
    FillRect(foot - int2(3, 30), foot + int2(2, 0),
             rgb(0x4a3430));
    DrawLine(foot - int2(0, 42), foot - int2(0, 62), 20.5,
             rgb(0x3f8f62));
}

void drawConstellation(int2 stars[PLOTS]) {
    for (uint i = 1; i < PLOTS; i++)
        DrawLine(stars[i - 1], stars[i], 0.75,
                 rgb(0x5a6aa8));
    for (uint j = 0; j < PLOTS; j++)
        FillCircle(stars[j], 3.5, rgb(0xffffff));
}

void drawMoon() {
    for (int y = -36; y <= 36; y++)
        for (int x = -36; x <= 36; x++) {
            int2 p = int2(x, y);
            int2 bite = p - int2(-18, -8);
            if (dot(p, p) < 1280 &&
                dot(bite, bite) > 1050)
                RenderTarget[uint2(p + int2(566, 76))] =
                    float4(rgb(0xfff2c4), 1);
        }
}
