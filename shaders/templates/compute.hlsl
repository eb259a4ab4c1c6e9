// Resources are made for you, and uniforms
// become sliders.
RWTexture2D<float4> result;

uniform float rings = 24;

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    uint2 size;
    result.GetDimensions(size.x, size.y);
    if (any(pixel >= size))
        return;
    float2 p = (2.0 * pixel - size) / size.y;
    float wave = sin(rings * length(p));
    float3 dark = float3(0.05, 0.1, 0.25);
    float3 light = float3(0.3, 0.8, 0.75);
    float3 colour =
        lerp(dark, light, 0.5 + 0.5 * wave);
    result[pixel] = float4(colour, 1);
}
