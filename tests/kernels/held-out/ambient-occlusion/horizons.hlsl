// Ambient occlusion from the highest horizon along eight fixed directions.
Texture2D<float> Depth;
RWTexture2D<float> Occlusion;
cbuffer Constants { int w; int h; };

static const int2 kDirs[8] = {
    int2(1, 0), int2(1, 1), int2(0, 1), int2(-1, 1),
    int2(-1, 0), int2(-1, -1), int2(0, -1), int2(1, -1)
};

[numthreads(16, 16, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    int2 p = int2(id), last = int2(w, h) - 1;
    if (any(p > last)) return;
    float z = Depth.Load(int3(p, 0));
    float sky = 0;
    for (int d = 0; d < 8; ++d) {
        float horizon = 0;
        [unroll] for (int s = 1; s <= 5; ++s) {
            int2 delta = kDirs[d] * s * 3;
            float rise = z - Depth.Load(int3(clamp(p + delta, int2(0, 0), last), 0));
            horizon = max(horizon, normalize(float3(delta * z * 0.01, rise)).z);
        }
        sky += 1 - horizon;
    }
    Occlusion[id] = sky / 8;
}
