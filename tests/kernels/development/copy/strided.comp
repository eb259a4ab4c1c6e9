// Copies n values with a stride on each side, like BLAS scopy.
#version 450
layout(local_size_x = 256) in;
readonly buffer Src { float src[]; };
writeonly buffer Dst { float dst[]; };
uniform uint n, srcStride, dstStride;

void main()
{
    uint idx = gl_GlobalInvocationID.x;
    if (idx >= n)
        return;
    dst[idx * dstStride] = src[idx * srcStride];
}
