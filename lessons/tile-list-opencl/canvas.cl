// Seeds, the brush and the picture, with a work-item
// for each pixel.
#include "cells.cl"
#include "neighbours.cl"

int2 pixel(void) {
    return (int2)(get_global_id(0), get_global_id(1));
}

float distanceToLine(int2 me, float2 from, float2 to) {
    float2 line = to - from;
    float2 offset = convert_float2(me) + 0.5f - from;
    float along =
        dot(offset, line) / max(dot(line, line), 1e-6f);
    return fast_distance(offset,
                         line * clamp(along, 0.0f, 1.0f));
}

// Plants the seeds that the lesson opens with. A seed
// is a cell of full strength, which nothing can
// conquer.
kernel void sow(global const float* strokes, uint numbers,
                int2 size, global uint* seeds,
                global uint* cells,
                global uint* every_cells) {
    int2 me = pixel();
    if (me.x >= size.x || me.y >= size.y)
        return;
    int here = me.y * size.x + me.x;
    float radius = max(size.y / 200.0f, 1.0f);
    for (uint i = 0; i + 5 <= numbers; i += 5) {
        float2 from =
            vload2(0, strokes + i) * convert_float2(size);
        float2 to =
            vload2(1, strokes + i) * convert_float2(size);
        if (distanceToLine(me, from, to) > radius)
            continue;
        seeds[here] = cells[here] = every_cells[here] =
            makeCell(FULL_STRENGTH, (uint)strokes[i + 4]);
    }
}

// Plants seeds along the mouse's path, and stamps the
// tiles around them. The pen is the mouse, a frame ago.
kernel void paint(global const float4* pen, float2 mouse,
                  float radius, int label, int2 size,
                  int reach, global uint* seeds,
                  global uint* cells,
                  global uint* every_cells,
                  global uint* painted,
                  global const uint* clock) {
    int2 me = pixel();
    if (me.x >= size.x || me.y >= size.y)
        return;
    int here = me.y * size.x + me.x;
    float2 from = pen[0].z > 0 ? pen[0].xy : mouse;
    if (distanceToLine(me, from, mouse) <= radius) {
        seeds[here] = cells[here] = every_cells[here] =
            makeCell(FULL_STRENGTH, label + 1);
        stampAround(me, size, reach, painted, *clock);
    }
}

constant float colours[7][3] = {
    {0.2f, 0.45f, 1},   {1, 0.85f, 0.25f},
    {1, 0.4f, 0.7f},    {1, 0.5f, 0.1f},
    {0.3f, 0.9f, 0.3f}, {0.1f, 0.9f, 0.9f},
    {0.65f, 0.35f, 1}};

// Draws the regions over the photo, and frames the
// listed tiles.
kernel void show(global const uchar4* photo,
                 global const uint* seeds,
                 global const uint* cells,
                 global const uint* every_cells,
                 global const uint* flags, uint count,
                 int2 size, global uchar4* picture) {
    int2 me = pixel();
    if (me.x >= size.x || me.y >= size.y)
        return;
    int here = me.y * size.x + me.x;
    float3 colour = convert_float3(photo[here].xyz) / 255;
    uint cell = cells[here], label = labelOf(cell);
    if (label == 0) {
        colour *= 0.7f;
    } else {
        float3 tint = vload3(0, colours[(label - 1) % 7]);
        float light = 0.3f +
            dot(colour, (float3)(0.3f, 0.5f, 0.2f));
        int2 near = min(me + 2, size - 1);
        int beside = me.y * size.x + near.x;
        int below = near.y * size.x + me.x;
        bool border = labelOf(cells[beside]) != label ||
                      labelOf(cells[below]) != label;
        bool seed = seeds[here] != 0;
        colour = seed ? 1
               : border ? tint
               : mix(colour, tint * light, 0.7f);
    }

    uint tile =
        me.y / TILE * tilesAcross(size) + me.x / TILE;
    if (tile < count &&
        (flags[tile / 32] >> tile % 32 & 1)) {
        bool rim = any((me + 1) % TILE < 2);
        colour =
            mix(colour, (float3)(1), rim ? 0.5f : 0.12f);
    }
    // Pure red is where the two ways disagree.
    if (cell != every_cells[here])
        colour = (float3)(1, 0, 0);
    picture[here] =
        (uchar4)(convert_uchar3_sat(colour * 255 + 0.5f),
                 255);
}

// Only for the viewer: wipes what longer lists left
// past this one's end.
kernel void trim(global uint* list,
                 global const uint* listed, uint count) {
    uint slot = get_global_id(0);
    if (slot >= *listed && slot < count)
        list[slot] = 0;
}
