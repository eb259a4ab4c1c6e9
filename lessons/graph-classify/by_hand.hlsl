// The same work without a graph: lists of our
// own, and an indirect dispatch for each
// material.
#include "materials.h"

// Any one material might cover the picture, so
// each list has room for every pixel.
RWStructuredBuffer<Pixel> lists;
RWStructuredBuffer<uint> lengths;
RWTexture2D<float4> by_hand;

uint placeOf(uint material, uint i) {
    return material * RenderSize.x * RenderSize.y + i;
}

groupshared uint counts[MATERIALS];
groupshared uint starts[MATERIALS];

// A group counts in shared memory first, so it
// needs just one global atomic for each
// material.
[numthreads(16, 16, 1)]
void classify(
    uint2 at : SV_DispatchThreadID,
    uint me : SV_GroupIndex
) {
    if (me < MATERIALS)
        counts[me] = 0;
    GroupMemoryBarrierWithGroupSync();

    Pixel pixel = pixelAt(at);
    uint material = materialOf(pixel);
    if (material == ROCK && !HAS_ROCK_NODE)
        material = GRASS;
    bool send = all(at < RenderSize);
    uint rank = 0;
    if (send)
        InterlockedAdd(counts[material], 1, rank);
    GroupMemoryBarrierWithGroupSync();

    if (me < MATERIALS && counts[me] > 0)
        InterlockedAdd(lengths[me], counts[me],
                       starts[me]);
    GroupMemoryBarrierWithGroupSync();

    if (send) {
        uint i = starts[material] + rank;
        lists[placeOf(material, i)] = pixel;
    }
}

RWStructuredBuffer<uint> water_groups;
RWStructuredBuffer<uint> grass_groups;
RWStructuredBuffer<uint> rock_groups;
RWStructuredBuffer<uint> snow_groups;

[numthreads(1, 1, 1)]
void plan() {
    water_groups[0] = (lengths[WATER] + 255) / 256;
    grass_groups[0] = (lengths[GRASS] + 255) / 256;
    rock_groups[0] = (lengths[ROCK] + 255) / 256;
    snow_groups[0] = (lengths[SNOW] + 255) / 256;
}

// Compiled once for each MATERIAL.
[numthreads(256, 1, 1)]
void shade(uint i : SV_DispatchThreadID) {
    if (i >= lengths[MATERIAL])
        return;
    Pixel pixel = lists[placeOf(MATERIAL, i)];
#if MATERIAL == 0
    by_hand[pixel.at] = shadeWater(pixel);
#elif MATERIAL == 1
    by_hand[pixel.at] = shadeGrass(pixel);
#elif MATERIAL == 2
    by_hand[pixel.at] = shadeRock(pixel);
#else
    by_hand[pixel.at] = shadeSnow(pixel);
#endif
}
