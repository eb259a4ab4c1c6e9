// A seed is a cell of full strength, which nothing can
// conquer.
#include "cells.glsl"

layout(local_size_x = TILE, local_size_y = TILE) in;
layout(r32ui) writeonly uniform uimage2D seeds;
layout(r32ui) writeonly uniform uimage2D cells;
layout(r32ui) writeonly uniform uimage2D every_cells;

void plant(ivec2 me, uint label) {
    uvec4 seed = uvec4(makeCell(FULL_STRENGTH, label));
    imageStore(seeds, me, seed);
    imageStore(cells, me, seed);
    imageStore(every_cells, me, seed);
}

float distanceToLine(ivec2 me, vec2 from, vec2 to) {
    vec2 line = to - from, offset = vec2(me) + 0.5 - from;
    float along =
        dot(offset, line) / max(dot(line, line), 1e-6);
    return distance(offset,
                    line * clamp(along, 0.0, 1.0));
}
