// Conditional stamping: the tiles that pass get the
// clock's time, and the others keep theirs. It wakes
// the tiles that the brush touched.
#include "condition.cl"

kernel void stamp(global const uint* first,
                  global const uint* second,
                  global const uint* operands,
                  global const uint* clock,
                  global uint* stamps, uint count) {
    uint tile = get_global_id(0);
    if (tile >= count)
        return;
    if (tilePasses(tile, first, second, operands))
        stamps[tile] = *clock;
}
