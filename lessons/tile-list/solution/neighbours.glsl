// A change spreads by one cell in each step. So the
// next list, which must last for `reach` steps, needs
// every tile within that many cells.
#include "cells.glsl"

buffer Stamps { uint stamps[]; };
readonly buffer Clock { uint clock; };
uniform int reach;

void stampAround(ivec2 changed, ivec2 size) {
    ivec2 low = max(changed - reach, 0) / TILE;
    ivec2 high = min(changed + reach, size - 1) / TILE;
    // Many threads stamp one tile at once, hence the
    // atomic.
    for (int y = low.y; y <= high.y; y++)
        for (int x = low.x; x <= high.x; x++)
            atomicMax(stamps[y * tilesAcross(size) + x],
                      clock);
}
