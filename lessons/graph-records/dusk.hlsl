// An ordinary kernel paints the sky before the
// graph starts.
#include "scenery.h"

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    if (any(pixel >= RenderSize))
        return;
    float low = pixel.y / float(GROUND);
    float3 colour = low < 1
        ? lerp(rgb(0x101638), rgb(0x7a5c94), low * low)
        : rgb(0x191a2c);
    RenderTarget[pixel] = float4(colour, 1);
}
