// Moves each knot of a cloth towards rest; a knot holds its offset from its place in the grid.
StructuredBuffer<float4> source;
RWStructuredBuffer<float4> target;
cbuffer Sizes { uint n; };

[numthreads(16, 16, 1)]
void main(uint2 id : SV_DispatchThreadID)
{
    if (any(id >= n))
        return;
    float3 knot = source[id.y * n + id.x].xyz;
    float3 pull = float3(0, 0.01, 0);
    for (int dy = -REACH; dy <= REACH; dy++)
    {
        for (int dx = -REACH; dx <= REACH; dx++)
        {
            int2 other = int2(id) + int2(dx, dy);
            if ((dx == 0 && dy == 0) || any(other < 0) || any(other >= int(n)))
                continue;
            float3 rest = float3(dx, dy, 0);
            float3 span = rest + source[other.y * n + other.x].xyz - knot;
            pull += span * (1 - length(rest) * rsqrt(dot(span, span) + 1e-6));
        }
    }
    target[id.y * n + id.x] = float4(id.y == 0 ? knot : knot + 0.04 * pull, 0);
}
