// Ambient occlusion from depth taps scattered at random over a disc.
Texture2D<float> Depth;
SamplerState LinearClamp;
RWTexture2D<float> Occlusion;
cbuffer Constants { int w; int h; float Radius; int Taps; };

float NextRandom(inout uint state)
{
    state = state * 1664525u + 1013904223u;
    return (state >> 8) / 16777216.0;
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    if (id.x >= (uint)w || id.y >= (uint)h) return;
    float2 uv = (id.xy + 0.5) / float2(w, h);
    float z = Depth[id.xy];
    uint state = (id.x * 73856093u) ^ (id.y * 19349663u);
    float blocked = 0;
    for (int i = 0; i < Taps; i++)
    {
        float angle = 6.2831853 * NextRandom(state);
        float r = sqrt(NextRandom(state)) * Radius / z;
        float gap = z - Depth.SampleLevel(LinearClamp, uv + r * float2(cos(angle), sin(angle)), 0);
        if (gap > 0.02)
            blocked += smoothstep(0.0, 1.0, Radius / gap);
    }
    Occlusion[id.xy] = 1 - blocked / Taps;
}
