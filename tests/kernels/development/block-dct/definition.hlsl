// Each thread sums one DCT coefficient over its 8 x 8 block.
Texture2D<float> Luma;
RWStructuredBuffer<float> Coefficients;
cbuffer Settings { int side; };

static const float PI = 3.14159265;

[numthreads(16, 16, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    uint2 origin = id.xy / 8 * 8;
    uint u = id.x % 8, v = id.y % 8;
    float sum = 0;
    for (uint y = 0; y < 8; y++)
    {
        for (uint x = 0; x < 8; x++)
        {
            float level = Luma[origin + uint2(x, y)] - 0.5;
            sum += level * cos((2 * x + 1) * u * PI / 16) * cos((2 * y + 1) * v * PI / 16);
        }
    }
    float scale = 0.25 * (u == 0 ? 0.70710678 : 1.0) * (v == 0 ? 0.70710678 : 1.0);
    Coefficients[id.y * side + id.x] = scale * sum;
}
