// Where the bars stand, and how they are
// painted.
#pragma once
#include "Common.h"

static const uint MAX_BARS = 12;
static const uint BASELINE = 336;
static const float3 INK = float3(0.9, 0.92, 0.96);

cbuffer Params {
    uint bars;
    uint gap;
    bool reveal;
};
StructuredBuffer<uint> values; // from 1 to 99

struct Rect {
    uint2 corner; // top left
    uint2 size;
    uint colour;  // 0 to 4
};

Rect rectOf(uint bar) {
    uint value = clamp(values[bar], 1, 99);
    Rect rect;
    rect.size = uint2(50 - gap, 3 * value);
    rect.corner = uint2(320 - 25 * bars + 50 * bar,
                        BASELINE - rect.size.y);
    rect.colour = value / 20;
    return rect;
}

// Where a label of two digits starts.
int2 above(Rect rect) {
    return int2(rect.corner) +
           int2(rect.size.x / 2 - 16, -22);
}

void paint(Rect rect, uint2 offset, uint2 group) {
    const float3 colours[5] = {
        float3(110, 120, 230), float3(70, 160, 220),
        float3(60, 190, 160), float3(240, 190, 80),
        float3(240, 120, 100)};
    float3 colour = colours[rect.colour] / 255;
    if (reveal) {
        uint2 rest = rect.size - 1 - offset;
        if (any(min(offset, rest) < 2))
            colour *= 0.4;
        else if ((group.x + group.y) % 2 == 1)
            colour *= 0.85;
    }
    RenderTarget[rect.corner + offset] =
        float4(colour, 1);
}
