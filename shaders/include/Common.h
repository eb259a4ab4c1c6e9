// The interface that Work Graph Playground tutorials expect, for files that bring no Common.h of their own.
#pragma once

#include "playground/environment.h"
#include "playground/drawing.h"
#include "playground/random.h"
#include "playground/text.h"

#define PI 3.14159265359

// A colour for telling numbers apart. Neighbours differ in every channel.
float4 UintToColor(uint v) {
    const uint3 periods = uint3(11, 12, 10);
    return float4(float3((v + uint3(23, 16, 7)) % periods + 1) / float3(periods), 1);
}

// How many groups of `divisor` cover `dividend`.
int DivideAndRoundUp(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
}

int2 DivideAndRoundUp(int2 dividend, int2 divisor) {
    return (dividend + divisor - 1) / divisor;
}
