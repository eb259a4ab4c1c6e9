// One step of GrowCut. It reads cells and writes next,
// so no work-item sees a neighbour's half-finished
// step.
#include "cells.cl"
#include "neighbours.cl"

// A neighbour attacks with its strength, less a share
// for the change of colour. Whole numbers give every
// device the same result.
uint attack(global const uint* photo,
            global const uint* cells, int there,
            uint to) {
    uint cell = cells[there], from = photo[there];
    uint contrast = 0;
#ifdef GPULAB_OPENCL_NVIDIA
    // One instruction sums the differences of all the
    // bytes.
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;"
        : "+r"(contrast)
        : "r"(from & 0xffffff), "r"(to & 0xffffff));
#else
    contrast = abs_diff(from & 255, to & 255) +
               abs_diff(from >> 8 & 255, to >> 8 & 255) +
               abs_diff(from >> 16 & 255, to >> 16 & 255);
#endif
    uint strength = strengthOf(cell);
    return makeCell(strength - strength * contrast / 768,
                    labelOf(cell));
}

void growTile(uint tile, int2 size,
              global const uint* photo,
              global const uint* cells, global uint* next,
              int reach, global uint* stamps, uint now) {
    uint across = tilesAcross(size);
    int2 me =
        (int2)(tile % across, tile / across) * TILE +
        (int2)(get_local_id(0), get_local_id(1));
    if (me.x >= size.x || me.y >= size.y)
        return;

    int here = me.y * size.x + me.x;
    // At the image's border, the way to a missing
    // neighbour is 0.
    int left = me.x > 0 ? -1 : 0;
    int right = me.x < size.x - 1 ? 1 : 0;
    int up = me.y > 0 ? -size.x : 0;
    int down = me.y < size.y - 1 ? size.x : 0;
    uint colour = photo[here];
    uint best =
        attack(photo, cells, here + up + left, colour);
    best = max(best, attack(photo, cells,
                            here + up, colour));
    best = max(best, attack(photo, cells,
                            here + up + right, colour));
    best = max(best, attack(photo, cells,
                            here + left, colour));
    best = max(best, attack(photo, cells,
                            here + right, colour));
    best = max(best, attack(photo, cells,
                            here + down + left, colour));
    best = max(best, attack(photo, cells,
                            here + down, colour));
    best = max(best, attack(photo, cells,
                            here + down + right, colour));

    bool conquered =
        strengthOf(best) > strengthOf(cells[here]);
    next[here] = conquered ? best : cells[here];
    // Only the last step before a new list has a reach.
    if (conquered && reach > 0)
        stampAround(me, size, reach, stamps, now);
}

// The host never learns the list's length. It starts a
// fixed number of groups, and they stride over the
// list.
kernel void grow(global const uint* photo,
                 global const uint* cells,
                 global uint* next, global uint* stamps,
                 global const uint* clock, int2 size,
                 int reach, global const uint* list,
                 global const uint* listed) {
    uint end = *listed, now = *clock;
    for (uint slot = get_group_id(0); slot < end;
         slot += get_num_groups(0))
        growTile(list[slot], size, photo, cells, next,
                 reach, stamps, now);
}

// With a group for each tile.
kernel void grow_every(global const uint* photo,
                       global const uint* cells,
                       global uint* next,
                       global uint* stamps,
                       global const uint* clock,
                       int2 size, int reach) {
    growTile(get_group_id(0), size, photo, cells, next,
             reach, stamps, *clock);
}

// For the every-tile way, which has no compact pass to
// move its clock.
kernel void tick(global uint* clock) {
    ++*clock;
}
