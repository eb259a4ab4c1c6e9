// One step of GrowCut. It reads cells and writes next, so no work-item
// sees a neighbour's half-finished step.
#include "cells.cl"
#include "neighbours.cl"

// A neighbour attacks with its strength, less a share for the change
// of colour. Whole numbers give every device the same result.
uint attack(uint cell, uint from, uint to) {
    uint contrast = 0;
#ifdef GPULAB_OPENCL_NVIDIA
    // One instruction sums the differences of all the bytes.
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;"
        : "+r"(contrast) : "r"(from & 0xffffff), "r"(to & 0xffffff));
#else
    for (int shift = 0; shift < 24; shift += 8)
        contrast += abs_diff(from >> shift & 255, to >> shift & 255);
#endif
    uint strength = strengthOf(cell);
    return makeCell(strength - strength * contrast / 768, labelOf(cell));
}

void growTile(uint tile, int2 size, global const uint* photo,
              global const uint* cells, global uint* next,
              int reach, global uint* stamps, uint now) {
    uint across = tilesAcross(size);
    int2 me = (int2)(tile % across, tile / across) * TILE +
              (int2)(get_local_id(0), get_local_id(1));
    if (me.x >= size.x || me.y >= size.y)
        return;

    int here = me.y * size.x + me.x;
    uint best = 0;
#pragma unroll
    for (int i = 0; i < 9; i++) {
        int x = clamp(me.x + i % 3 - 1, 0, size.x - 1);
        int y = clamp(me.y + i / 3 - 1, 0, size.y - 1);
        int there = y * size.x + x;
        if (i != 4)
            best = max(best, attack(cells[there], photo[there], photo[here]));
    }
    bool conquered = strengthOf(best) > strengthOf(cells[here]);
    next[here] = conquered ? best : cells[here];
    // Only the last step before a new list has a reach.
    if (conquered && reach > 0)
        stampAround(me, size, reach, stamps, now);
}

// The host never learns the list's length. It starts a fixed number of
// groups, and they stride over the list.
kernel void grow(global const uint* photo, global const uint* cells,
                 global uint* next, global uint* stamps,
                 global const uint* clock, int2 size, int reach,
                 global const uint* list, global const uint* listed) {
    uint end = *listed, now = *clock;
    for (uint slot = get_group_id(0); slot < end; slot += get_num_groups(0))
        growTile(list[slot], size, photo, cells, next, reach, stamps, now);
}

// With a group for each tile.
kernel void grow_every(global const uint* photo, global const uint* cells,
                       global uint* next, global uint* stamps,
                       global const uint* clock, int2 size, int reach) {
    growTile(get_group_id(0), size, photo, cells, next, reach, stamps, *clock);
}

// Moving the clock on makes every stamp stale, so none needs clearing.
kernel void tick(global uint* clock) {
    ++*clock;
}
