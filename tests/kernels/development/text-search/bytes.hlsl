// Compares the needle with the text at one offset per thread.
ByteAddressBuffer Text;
StructuredBuffer<uint> Needle;
RWStructuredBuffer<uint> Found;
cbuffer Search { uint needleLength; };

uint ByteAt(uint offset)
{
    return (Text.Load(offset & ~3u) >> (8 * (offset & 3))) & 0xFF;
}

[numthreads(256, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID)
{
    for (uint i = 0; i < needleLength; ++i)
    {
        if (ByteAt(tid.x + i) != Needle[i])
            return;
    }
    InterlockedAdd(Found[0], 1);
}
