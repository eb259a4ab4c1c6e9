// Counts byte values in groupshared bins, then merges them.
StructuredBuffer<uint> Words : register(t0);
RWStructuredBuffer<uint> Bins : register(u0);
cbuffer Constants : register(b0) { uint n; };
groupshared uint gs_Bins[256];

[numthreads(1024, 1, 1)]
void CSMain(uint3 DTid : SV_DispatchThreadID, uint GI : SV_GroupIndex)
{
    if (GI < 256) gs_Bins[GI] = 0;
    GroupMemoryBarrierWithGroupSync();
    if (DTid.x < n)
    {
        uint word = Words[DTid.x];
        [unroll] for (uint b = 0; b < 4; ++b)
            InterlockedAdd(gs_Bins[(word >> (8 * b)) & 0xFF], 1);
    }
    GroupMemoryBarrierWithGroupSync();
    if (GI < 256) InterlockedAdd(Bins[GI], gs_Bins[GI]);
}
