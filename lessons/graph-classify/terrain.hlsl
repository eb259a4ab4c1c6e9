// Makes the heights: a dome, roughened with
// noise.
#include "Common.h"

cbuffer Params { uint island; };
RWTexture2D<int> heights;

[numthreads(8, 8, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    if (any(at >= RenderSize))
        return;
    float2 p = (2.0 * at - RenderSize) / RenderSize.y;
    float2 q = p * float2(0.6, 1.05);
    float height = 0.5 - 0.75 * dot(q, q);
    float weight = 0.8;
    p = 1.4 * p + 7.3 * island;
    for (int octave = 0; octave < 5; octave++) {
        height += weight * random::PerlinNoise2D(p);
        p = 2.03 * p + 0.37;
        weight *= 0.48;
    }
    heights[at] = int(3200 * height);
}
