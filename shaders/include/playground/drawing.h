// Shapes, drawn by the calling thread alone and clipped to RenderTarget.
// llvmpipe ends a thread's loops after 65,535 iterations in all, so these visit few pixels in vain.
#pragma once

#include "environment.h"

// Whether `p` is at most `r` from the segment between `a` and `b`.
bool InsideCapsule(float2 p, float2 a, float2 b, float r) {
    const float2 along = b - a;
    const float span = dot(along, along);
    const float share = span > 0 ? saturate(dot(p - a, along) / span) : 0;
    const float2 away = p - a - along * share;
    return r >= 0 && dot(away, away) <= r * r;
}

// `thickness` is a radius, so the ends are round.
void DrawLine(float2 from, float2 to, float thickness = 1, float3 color = float3(0, 0, 0)) {
    const float2 size = float2(RenderSize);
    const float2 along = to - from;
    const int top = int(clamp(ceil(min(from.y, to.y) - thickness), 0, size.y));
    const int bottom = int(clamp(floor(max(from.y, to.y) + thickness), -1, size.y - 1));
    for (int y = top; y <= bottom; y++) {
        // Only the part of the segment within `thickness` of this row can reach it.
        float2 shares = float2(0, 1);
        if (along.y != 0)
            shares = saturate((y - from.y + float2(-thickness, thickness)) / along.y);
        const float2 ends = from.x + along.x * shares;
        const int left = int(clamp(floor(min(ends.x, ends.y) - thickness), 0, size.x));
        const int right = int(clamp(ceil(max(ends.x, ends.y) + thickness), -1, size.x - 1));
        for (int x = left; x <= right; x++)
            if (InsideCapsule(float2(x, y), from, to, thickness))
                RenderTarget[uint2(x, y)] = float4(color, 1);
    }
}

void FillCircle(float2 position, float radius, float3 color = float3(0, 0, 0)) {
    DrawLine(position, position, radius, color);
}

void DrawRect(float2 topLeft, float2 bottomRight, float thickness = 1, float3 color = float3(0, 0, 0)) {
    float2 from = topLeft;
    for (int side = 0; side < 4; side++) {
        const float2 to = float2(side < 2 ? bottomRight.x : topLeft.x,
                                 side == 1 || side == 2 ? bottomRight.y : topLeft.y);
        DrawLine(from, to, thickness, color);
        from = to;
    }
}

// From floor(topLeft) to ceil(bottomRight), both included.
void FillRect(float2 topLeft, float2 bottomRight, float3 color = float3(0, 0, 0)) {
    const float2 size = float2(RenderSize);
    const int2 first = int2(clamp(floor(topLeft), float2(0, 0), size));
    const int2 last = int2(clamp(ceil(bottomRight), float2(-1, -1), size - 1));
    const float4 texel = float4(color, 1);
    // Four pixels to an iteration.
    for (int y = first.y; y <= last.y; y += 2)
        for (int x = first.x; x <= last.x; x += 2) {
            const int2 next = min(int2(x, y) + 1, last);
            RenderTarget[uint2(x, y)] = texel;
            RenderTarget[uint2(next.x, y)] = texel;
            RenderTarget[uint2(x, next.y)] = texel;
            RenderTarget[uint2(next)] = texel;
        }
}
