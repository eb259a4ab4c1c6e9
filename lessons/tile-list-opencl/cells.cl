// A cell is a pixel's state: strength << 8 | label.
// Zero is unclaimed.
#define TILE 16
#define FULL_STRENGTH (1u << 22)

uint strengthOf(uint cell) { return cell >> 8; }
uint labelOf(uint cell) { return cell & 255; }
uint makeCell(uint strength, uint label) {
    return strength << 8 | label;
}

int tilesAcross(int2 size) {
    return (size.x + TILE - 1) / TILE;
}

// Many work-items stamp one tile at once, hence the
// atomic.
void stampTile(global uint* stamps, uint tile, uint now) {
#ifdef GPULAB_OPENCL_NVIDIA
    // Atomics queue at one address, so within a warp
    // the last lane speaks for all that want the same
    // tile.
    uint lanes, lane, theirs;
    asm volatile("activemask.b32 %0;" : "=r"(lanes));
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    uint last = 31 - clz(lanes);
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
                 : "=r"(theirs)
                 : "r"(tile), "r"(last), "r"(lanes));
    if (lane != last && tile == theirs)
        return;
#endif
    atomic_max(&stamps[tile], now);
}
