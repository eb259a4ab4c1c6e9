// One group per block: rows first, then columns, through group-shared memory.
Texture2D<float> Luma;
RWStructuredBuffer<float> Coefficients;
cbuffer Settings { int side; };

groupshared float basis[8][8];
groupshared float block[8][8];
groupshared float rows[8][8];

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID, uint2 t : SV_GroupThreadID)
{
    basis[t.y][t.x] = (t.y == 0 ? 0.35355339 : 0.5) * cos((2 * t.x + 1) * t.y * 0.19634954);
    block[t.y][t.x] = Luma[id] - 0.5;
    GroupMemoryBarrierWithGroupSync();

    float sum = 0;
    [unroll] for (int i = 0; i < 8; i++)
        sum += block[t.y][i] * basis[t.x][i];
    rows[t.y][t.x] = sum;
    GroupMemoryBarrierWithGroupSync();

    sum = 0;
    [unroll] for (int j = 0; j < 8; j++)
        sum += rows[j][t.x] * basis[t.y][j];
    Coefficients[id.y * side + id.x] = sum;
}
