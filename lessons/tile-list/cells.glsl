#pragma once
// A cell is a pixel's state: strength << 8 | label.
// Zero is unclaimed.
const int TILE = 16;
const uint FULL_STRENGTH = 1u << 22;

uint strengthOf(uint cell) { return cell >> 8; }
uint labelOf(uint cell) { return cell & 255u; }
uint makeCell(uint strength, uint label) {
    return strength << 8 | label;
}

int tilesAcross(ivec2 size) {
    return (size.x + TILE - 1) / TILE;
}
