#version 450
// List, pass 2: one group scans the counts, to find where each chunk's
// tiles start in the list. Their total sizes the indirect dispatch.
#include "chunks.glsl"

readonly buffer Counts { uint counts[]; };
writeonly buffer Offsets { uint offsets[]; };
writeonly buffer Listed { uint listed; };
writeonly buffer Dispatch { uint dispatch[]; };
uniform uint chunks;

void main() {
    uint me = gl_LocalInvocationID.x;
    uint share = (chunks + GROUP - 1u) / GROUP;
    uint begin = me * share, end = min(begin + share, chunks);

    uint sum = 0u;
    for (uint chunk = begin; chunk < end; chunk++)
        sum += counts[chunk];
    uint offset = sumBefore(sum);
    for (uint chunk = begin; chunk < end; chunk++) {
        offsets[chunk] = offset;
        offset += counts[chunk];
    }

    if (me == GROUP - 1u) {
        listed = offset;
        // OpenGL promises only 65,535 groups along an axis.
        uint rows = offset / 65535u + 1u;
        dispatch[0] = (offset + rows - 1u) / rows;
        dispatch[1] = rows;
        dispatch[2] = 1u;
    }
}
