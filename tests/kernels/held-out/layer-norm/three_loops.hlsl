// Layer norm with a thread per token: mean, then variance, then scale.
StructuredBuffer<float> Activations;
StructuredBuffer<float2> Affine;
RWStructuredBuffer<float> Normalised;
cbuffer Shape { int tokens; int features; };

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    if ((int)id.x >= tokens) return;
    int start = id.x * features;
    float mean = 0;
    for (int i = 0; i < features; i++)
        mean += Activations[start + i];
    mean /= features;
    float variance = 0;
    for (int j = 0; j < features; j++)
        variance += pow(Activations[start + j] - mean, 2);
    variance /= features;
    for (int k = 0; k < features; k++)
        Normalised[start + k] = (Activations[start + k] - mean) / sqrt(variance + 1e-5) * Affine[k].x + Affine[k].y;
}
