#version 450
// Draws live cells, with a thread for each cell.
#include "board.glsl"
#include "stroke.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

uniform int radius;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (!onBoard(p))
        return;

    // From the pointer to this cell.
    ivec2 d = p - pointerNear(p);
    // mouse.z is 1 while the left button is down,
    // and otherwise 0.
    bool touched = mouse.z > 0 &&
        d.x * d.x + d.y * d.y <= radius * radius;

    if (touched)
        setCell(p, generation, true);
}
