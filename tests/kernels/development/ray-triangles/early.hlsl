// Tests a ray from the origin against every triangle, leaving each test as early as it can.
StructuredBuffer<float4> Directions;
StructuredBuffer<float4> Corners;
RWStructuredBuffer<float> Hits;
cbuffer Scene { uint triangleCount; };

[numthreads(64, 1, 1)]
void main(uint ray : SV_DispatchThreadID) {
    float3 dir = normalize(Directions[ray].xyz);
    float nearest = 1e30;
    for (uint i = 0; i < triangleCount; i++) {
        float3 a = Corners[3 * i].xyz;
        float3 e1 = Corners[3 * i + 1].xyz - a;
        float3 e2 = Corners[3 * i + 2].xyz - a;
        float3 p = cross(dir, e2);
        float det = dot(e1, p);
        if (abs(det) < 1e-6) continue;
        float u = dot(-a, p) / det;
        if (u < 0 || u > 1) continue;
        float3 q = cross(-a, e1);
        float v = dot(dir, q) / det;
        if (v < 0 || u + v > 1) continue;
        float t = dot(e2, q) / det;
        if (t > 0 && t < nearest) nearest = t;
    }
    Hits[ray] = nearest;
}
