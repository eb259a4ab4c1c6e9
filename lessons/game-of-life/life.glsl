// The rules of the game.
#include "board.glsl"

// How many of the 8 cells around p are alive.
int neighbours(ivec2 p) {
    // TODO 1: this sees only left and right.
    return cellAt(p + ivec2(-1, 0)) +
           cellAt(p + ivec2(1, 0));
}

// Whether a cell with `count` live neighbours
// is alive in the next generation.
bool lives(bool alive, int count) {
    // TODO 2: so far, nothing ever changes.
    return alive;
}
