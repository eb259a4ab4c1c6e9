// Builds a grid of vertices over rolling hills.
RWStructuredBuffer<float4> Positions;
cbuffer Grid { int side; };

[numthreads(16, 16, 1)]
void main(uint2 id : SV_DispatchThreadID)
{
    if (any(id >= (uint)side)) return;
    float height = 6 * sin(id.x * 0.05) * cos(id.y * 0.07);
    Positions[id.y * side + id.x] = float4(id.x, id.y, height, 1);
}
