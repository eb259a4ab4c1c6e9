// Slides a two-byte needle over sixteen bytes held in registers.
ByteAddressBuffer Text;
StructuredBuffer<uint> Needle;
RWStructuredBuffer<uint> Found;

[numthreads(128, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    uint wanted = Needle[0] | (Needle[1] << 8);
    uint4 here = Text.Load4(16 * id);
    uint4 next = uint4(here.yzw, Text.Load(16 * id + 16));
    uint4 hits = uint4((here & 0xFFFF) == wanted);
    hits += uint4(((here >> 8) & 0xFFFF) == wanted);
    hits += uint4((here >> 16) == wanted);
    hits += uint4(((here >> 24) | ((next & 0xFF) << 8)) == wanted);
    uint total = WaveActiveSum(hits.x + hits.y + hits.z + hits.w);
    if (WaveIsFirstLane() && total > 0)
        InterlockedAdd(Found[0], total);
}
