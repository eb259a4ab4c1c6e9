// The rules of the game.
#include "board.glsl"

// How many of the 8 cells around p are alive.
int neighbours(ivec2 p) {
    int count = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            if (x != 0 || y != 0)
                count += cellAt(p + ivec2(x, y));
    return count;
}

// Whether a cell with `count` live neighbours
// is alive in the next generation.
bool lives(bool alive, int count) {
    return count == 3 || (alive && count == 2);
}
