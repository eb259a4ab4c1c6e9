// A change spreads by one cell in each step. So the
// next list, which must last for `reach` steps, needs
// every tile within that many cells.
void stampAround(int2 changed, int2 size, int reach,
                 global uint* stamps, uint now) {
    // TODO: this stamps all eight tiles around,
    // wherever the change was. Stamp only those that
    // have a cell within reach of it.
    int2 low = max(changed - TILE, 0) / TILE;
    int2 high = min(changed + TILE, size - 1) / TILE;
    for (int y = low.y; y <= high.y; y++)
        for (int x = low.x; x <= high.x; x++)
            stampTile(stamps, y * tilesAcross(size) + x,
                      now);
}
