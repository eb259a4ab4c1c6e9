// A cell is a pixel's state: strength << 8 | label. Zero is unclaimed.
#define TILE 16
#define FULL_STRENGTH (1u << 22)

uint strengthOf(uint cell) { return cell >> 8; }
uint labelOf(uint cell) { return cell & 255; }
uint makeCell(uint strength, uint label) { return strength << 8 | label; }

int tilesAcross(int2 size) { return (size.x + TILE - 1) / TILE; }
