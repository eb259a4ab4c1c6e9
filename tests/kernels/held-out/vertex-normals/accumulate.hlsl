// Adds each triangle's normal to its three vertices in fixed point.
StructuredBuffer<float4> Positions;
RWStructuredBuffer<int> Sums;
cbuffer Grid { int side; };

[numthreads(128, 1, 1)]
void main(uint face : SV_DispatchThreadID)
{
    uint cells = side - 1, cell = face / 2;
    if (cell >= cells * cells) return;
    uint v = cell / cells * side + cell % cells;
    uint3 tri = (face & 1) ? uint3(v + 1, v + side + 1, v + side) : uint3(v, v + 1, v + side);
    float3 a = Positions[tri.x].xyz;
    int3 n = int3(4096 * cross(Positions[tri.y].xyz - a, Positions[tri.z].xyz - a));
    for (int corner = 0; corner < 3; corner++)
    {
        InterlockedAdd(Sums[tri[corner] * 3 + 0], n.x);
        InterlockedAdd(Sums[tri[corner] * 3 + 1], n.y);
        InterlockedAdd(Sums[tri[corner] * 3 + 2], n.z);
    }
}
