// Layer norm with a thread per feature and a tree sum in groupshared memory.
StructuredBuffer<float> Activations;
StructuredBuffer<float2> Affine;
RWStructuredBuffer<float> Normalised;
groupshared float2 moments[768];

[numthreads(768, 1, 1)]
void main(uint t : SV_GroupIndex, uint3 id : SV_DispatchThreadID) {
    float v = Activations[id.x];
    moments[t] = float2(v, v * v);
    GroupMemoryBarrierWithGroupSync();
    for (uint s = 512; s > 0; s /= 2) {
        if (t < s && t + s < 768) moments[t] += moments[t + s];
        GroupMemoryBarrierWithGroupSync();
    }
    float2 m = moments[0] / 768;
    Normalised[id.x] = (v - m.x) * rsqrt(m.y - m.x * m.x + 1e-5) * Affine[t].x + Affine[t].y;
}
