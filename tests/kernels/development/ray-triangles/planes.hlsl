// All rays share an origin, so each group works out the triangles' edge planes once.
StructuredBuffer<float4> Directions;
StructuredBuffer<float4> Corners;
RWStructuredBuffer<float> Hits;

groupshared float3 gEdges[128][3];

[numthreads(128, 1, 1)]
void main(uint ray : SV_DispatchThreadID, uint t : SV_GroupIndex) {
    float3 a = Corners[3 * t].xyz, b = Corners[3 * t + 1].xyz, c = Corners[3 * t + 2].xyz;
    float inv = rcp(dot(a, cross(b, c)));
    gEdges[t][0] = cross(b, c) * inv;
    gEdges[t][1] = cross(c, a) * inv;
    gEdges[t][2] = cross(a, b) * inv;
    GroupMemoryBarrierWithGroupSync();

    float3 dir = normalize(Directions[ray].xyz);
    float closeness = 1e-30;
    for (uint i = 0; i < 128; i++) {
        float3 w = float3(dot(dir, gEdges[i][0]), dot(dir, gEdges[i][1]), dot(dir, gEdges[i][2]));
        float s = w.x + w.y + w.z;
        closeness = (all(w >= 0) && s > closeness) ? s : closeness;
    }
    Hits[ray] = 1 / closeness;
}
