#version 450
// One generation, with a thread for each cell.
#include "life.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (!onBoard(p))
        return;

    // Read this generation, and write the next.
    bool alive = cellAt(p) == 1;
    bool next = lives(alive, neighbours(p));
    setCell(p, generation + 1, next);
}
