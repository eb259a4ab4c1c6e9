// Counts byte values straight into the global bins.
StructuredBuffer<uint> Words : register(t0);
RWStructuredBuffer<uint> Bins : register(u0);
cbuffer Constants : register(b0) { uint n; };

[numthreads(64, 1, 1)]
void CSMain(uint3 DTid : SV_DispatchThreadID)
{
    if (DTid.x >= n)
        return;
    uint word = Words[DTid.x];
    for (uint b = 0; b < 4; ++b)
        InterlockedAdd(Bins[(word >> (8 * b)) & 0xFF], 1);
}
