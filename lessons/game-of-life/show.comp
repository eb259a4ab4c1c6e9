#version 450
// Copies out the present generation, and colours
// it by what was there in the one before.
#include "life.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba8) writeonly uniform image2D picture;
layout(r32i) writeonly uniform iimage2D cells;
layout(r32i) writeonly uniform iimage2D counts;

const vec3 EMPTY = vec3(0.05, 0.07, 0.12);
const vec3 DIED = vec3(0.13, 0.18, 0.33);
const vec3 BORN = vec3(1, 0.85, 0.45);
const vec3 SURVIVED = vec3(0.27, 0.81, 0.7);

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (!onBoard(p))
        return;
    int cell = cellAt(p);
    imageStore(cells, p, ivec4(cell));
    imageStore(counts, p, ivec4(neighbours(p)));

    int older = boardOf(max(generation - 1, 0));
    bool was = imageLoad(boards, ivec3(p, older)).x == 1;
    vec3 colour = cell == 1 ? (was ? SURVIVED : BORN)
                            : (was ? DIED : EMPTY);
    imageStore(picture, p, vec4(colour, 1));
}
