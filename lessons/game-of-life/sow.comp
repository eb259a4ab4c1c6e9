#version 450
// Fills the boards whenever the pattern changes.
#include "board.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) readonly uniform image2D dice;
readonly buffer Sown { int sown; };
uniform int pattern;
const int SOUP = 0, GLIDERS = 1;

// One glider in each square of 24 x 18 cells.
bool inGlider(ivec2 p) {
    ivec2 q = p % ivec2(24, 18) - ivec2(10, 7);
    return q == ivec2(1, 0) || q == ivec2(2, 1) ||
           (q.y == 2 && q.x >= 0 && q.x <= 2);
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (sown == pattern || !onBoard(p))
        return;
    bool alive = pattern == SOUP
        ? imageLoad(dice, p).x < 0.3
        : pattern == GLIDERS && inGlider(p);
    imageStore(boards, ivec3(p, 0), ivec4(alive));
    imageStore(boards, ivec3(p, 1), ivec4(alive));
}
