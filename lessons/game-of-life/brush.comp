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
    // TODO 5: is the button down, and this cell
    // at most `radius` away?
    bool touched = false;

    if (touched)
        setCell(p, generation, true);
}
