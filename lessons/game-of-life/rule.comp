#version 450
// The rule as a table, with a row for each count
// of neighbours: x is what becomes of a dead
// cell, and y of a live one.
#include "life.glsl"
layout(local_size_x = 9) in;

writeonly buffer Rule { ivec2 rule[]; };

void main() {
    int count = int(gl_LocalInvocationID.x);
    rule[count] = ivec2(lives(false, count),
                        lives(true, count));
}
