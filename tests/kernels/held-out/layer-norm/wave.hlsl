// Layer norm with a 32-lane wave per token, which keeps its row in registers.
StructuredBuffer<float> Activations;
StructuredBuffer<float2> Affine;
RWStructuredBuffer<float> Normalised;
#define PER_LANE 24

[numthreads(128, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    const uint lane = id & 31, row = (id >> 5) * 768;
    float v[PER_LANE];
    float sum = 0, squares = 0;
    [unroll] for (uint i = 0; i < PER_LANE; ++i) {
        v[i] = Activations[row + i * 32 + lane];
        sum += v[i];
        squares += v[i] * v[i];
    }
    const float mean = WaveActiveSum(sum) / 768;
    const float scale = rsqrt(WaveActiveSum(squares) / 768 - mean * mean + 1e-5);
    [unroll] for (uint j = 0; j < PER_LANE; ++j) {
        float2 ab = Affine[j * 32 + lane];
        Normalised[row + j * 32 + lane] = mad((v[j] - mean) * scale, ab.x, ab.y);
    }
}
