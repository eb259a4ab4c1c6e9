// Turns the fixed-point sums into unit normals.
StructuredBuffer<int> Sums;
RWStructuredBuffer<float4> Normals;
cbuffer Grid { int side; };

[numthreads(128, 1, 1)]
void main(uint v : SV_DispatchThreadID)
{
    if (v >= (uint)(side * side)) return;
    float3 sum = float3(Sums[v * 3], Sums[v * 3 + 1], Sums[v * 3 + 2]);
    Normals[v] = float4(normalize(sum), 0);
}
