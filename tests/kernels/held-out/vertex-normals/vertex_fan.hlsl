// Each vertex sums the normals of the six triangles around it.
StructuredBuffer<float4> Positions;
RWStructuredBuffer<float4> Normals;
cbuffer Grid { int side; };
static const int2 ring[6] = { int2(1, 0), int2(0, 1), int2(-1, 1), int2(-1, 0), int2(0, -1), int2(1, -1) };

float3 vertexAt(int2 p) {
    p = clamp(p, 0, side - 1);
    return Positions[p.x + p.y * side].xyz;
}

[numthreads(4, 16, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    if (any(id >= (uint)side)) return;
    int2 p = int2(id);
    float3 centre = vertexAt(p), sum = 0;
    for (int i = 0; i < 6; i++)
        sum += cross(vertexAt(p + ring[i]) - centre, vertexAt(p + ring[(i + 1) % 6]) - centre);
    Normals[id.x + id.y * side] = float4(normalize(sum), 0);
}
