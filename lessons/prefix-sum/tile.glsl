// Rung 3 cuts the values into tiles, and gives each
// group a run of them. A tile has four rows, and each
// thread takes four values from each row.
#pragma once

const uint GROUP = 256u;
const uint TILE = GROUP * 16u;
layout(local_size_x = GROUP) in;

// The same buffer twice: four values at a time, and one
// at a time.
readonly buffer Quads { uvec4 quads[]; };
readonly buffer Values { uint values[]; };
uniform uint count;
uniform uint tiles_per_group;

uint firstTile() {
    return gl_WorkGroupID.x * tiles_per_group;
}

uint endTile() {
    return min(firstTile() + tiles_per_group, (count + TILE - 1u) / TILE);
}

bool isWhole(uint tile) {
    return (tile + 1u) * TILE <= count;
}

// Threads side by side take quads side by side, as
// memory likes.
uint quadIndex(uint tile, uint row) {
    return (tile * 4u + row) * GROUP + gl_LocalInvocationID.x;
}

void loadTile(uint tile, out uvec4 rows[4]) {
    if (isWhole(tile)) {
        for (uint row = 0u; row < 4u; row++)
            rows[row] = quads[quadIndex(tile, row)];
        return;
    }
    for (uint row = 0u; row < 4u; row++)
        for (uint k = 0u; k < 4u; k++) {
            uint i = 4u * quadIndex(tile, row) + k;
            rows[row][k] = i < count ? values[i] : 0u;
        }
}

uint sumOf(uvec4 v) {
    return v.x + v.y + v.z + v.w;
}
