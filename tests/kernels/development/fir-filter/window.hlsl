// Filters from a window in shared memory that has room for CAPACITY samples and uses 128.
StructuredBuffer<float> signal;
StructuredBuffer<float> taps;
RWStructuredBuffer<float> filtered;

groupshared float window[CAPACITY];

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint t : SV_GroupIndex)
{
    uint slot = group.x % (CAPACITY / 128) * 128 + t;
    window[slot] = signal[id.x];
    window[slot + 64] = signal[id.x + 64];
    GroupMemoryBarrierWithGroupSync();

    float sum = 0;
    for (uint k = 0; k < 64; ++k)
        sum += taps[k] * window[slot + k];
    filtered[id.x] = sum;
}
