#version 450
// Draws the regions over the photo, and frames the
// listed tiles.
#include "cells.glsl"

layout(local_size_x = TILE, local_size_y = TILE) in;
uniform sampler2D photo;
uniform usampler2D seeds, cells, every_cells;
layout(rgba8) writeonly uniform image2D picture;
readonly buffer Flags { uint flags[]; };
uniform uint count;

const vec3 colours[7] =
    vec3[](vec3(0.2, 0.45, 1.0), vec3(1.0, 0.85, 0.25),
           vec3(1.0, 0.4, 0.7), vec3(1.0, 0.5, 0.1),
           vec3(0.3, 0.9, 0.3), vec3(0.1, 0.9, 0.9),
           vec3(0.65, 0.35, 1.0));

uint labelAt(ivec2 place, ivec2 size) {
    return labelOf(
        texelFetch(cells, min(place, size - 1), 0).r);
}

void main() {
    ivec2 me = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(picture);
    if (me.x >= size.x || me.y >= size.y)
        return;
    vec3 colour = texelFetch(photo, me, 0).rgb;
    uint cell = texelFetch(cells, me, 0).r;
    uint label = labelOf(cell);
    if (label == 0u) {
        colour *= 0.7;
    } else {
        vec3 tint = colours[(label - 1u) % 7u];
        float light =
            0.3 + dot(colour, vec3(0.3, 0.5, 0.2));
        bool border =
            labelAt(me + ivec2(2, 0), size) != label ||
            labelAt(me + ivec2(0, 2), size) != label;
        bool seed = texelFetch(seeds, me, 0).r != 0u;
        colour = seed ? vec3(1)
               : border ? tint
               : mix(colour, tint * light, 0.7);
    }

    uint tile = gl_WorkGroupID.y * gl_NumWorkGroups.x +
                gl_WorkGroupID.x;
    if (tile < count &&
        (flags[tile / 32u] >> tile % 32u & 1u) != 0u) {
        bool rim =
            any(equal((me + 1) % TILE / 2, ivec2(0)));
        colour = mix(colour, vec3(1), rim ? 0.5 : 0.12);
    }
    // Pure red is where the two ways disagree.
    if (cell != texelFetch(every_cells, me, 0).r)
        colour = vec3(1, 0, 0);
    imageStore(picture, me, vec4(colour, 1));
}
