// Filters straight from the buffers.
StructuredBuffer<float> signal;
StructuredBuffer<float> taps;
RWStructuredBuffer<float> filtered;
cbuffer Sizes { uint n; };

[numthreads(256, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    if (id.x >= n)
        return;
    float sum = 0;
    for (uint k = 0; k < 64; ++k)
        sum += taps[k] * signal[id.x + k];
    filtered[id.x] = sum;
}
