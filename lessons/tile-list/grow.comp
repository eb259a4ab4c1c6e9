#version 450
// One step of GrowCut, with a group for each tile. It
// reads cells and writes next, so no thread sees a
// neighbour's half-finished step.
#include "neighbours.glsl"

layout(local_size_x = TILE, local_size_y = TILE) in;
uniform sampler2D photo;
uniform usampler2D cells;
layout(r32ui) writeonly uniform uimage2D next;
readonly buffer List { uint list[]; };
readonly buffer Listed { uint listed; };

// A neighbour attacks with its strength, less a share
// for the change of colour. Whole numbers give every
// device the same result.
uint attack(ivec2 from, vec3 colour) {
    uint cell = texelFetch(cells, from, 0).r;
    vec3 change =
        abs(texelFetch(photo, from, 0).rgb - colour);
    uint contrast = uint(dot(change, vec3(255)) + 0.5);
    uint strength = strengthOf(cell);
    return makeCell(strength - strength * contrast / 768u,
                    labelOf(cell));
}

void main() {
    ivec2 size = textureSize(photo, 0);
#if LISTED
    uint slot = gl_WorkGroupID.y * gl_NumWorkGroups.x +
                gl_WorkGroupID.x;
    if (slot >= listed)
        return;
    uint across = uint(tilesAcross(size));
    ivec2 tile =
        ivec2(list[slot] % across, list[slot] / across);
#else
    ivec2 tile = ivec2(gl_WorkGroupID.xy);
#endif
    ivec2 me =
        tile * TILE + ivec2(gl_LocalInvocationID.xy);
    if (me.x >= size.x || me.y >= size.y)
        return;

    // Written out, the eight attacks cost a software
    // renderer no loop.
    vec3 colour = texelFetch(photo, me, 0).rgb;
    ivec2 low = max(me - 1, 0);
    ivec2 high = min(me + 1, size - 1);
    uint best =
        max(attack(low, colour), attack(high, colour));
    best = max(best, attack(ivec2(me.x, low.y), colour));
    best =
        max(best, attack(ivec2(high.x, low.y), colour));
    best = max(best, attack(ivec2(low.x, me.y), colour));
    best = max(best, attack(ivec2(high.x, me.y), colour));
    best =
        max(best, attack(ivec2(low.x, high.y), colour));
    best = max(best, attack(ivec2(me.x, high.y), colour));

    uint cell = texelFetch(cells, me, 0).r;
    bool conquered = strengthOf(best) > strengthOf(cell);
    imageStore(next, me, uvec4(conquered ? best : cell));
    // Only the last step before a new list has a reach.
    if (conquered && reach > 0)
        stampAround(me, size);
}
