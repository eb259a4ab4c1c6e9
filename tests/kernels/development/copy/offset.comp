// Copies a range that starts at an unaligned place in both buffers.
#version 450
layout(local_size_x = 512) in;
readonly buffer Src { float src[]; };
writeonly buffer Dst { float dst[]; };
uniform int count, srcOffset, dstOffset;

void main()
{
    int idx = int(gl_GlobalInvocationID.x);
    if (idx < count)
    {
        dst[dstOffset + idx] = src[srcOffset + idx];
    }
}
