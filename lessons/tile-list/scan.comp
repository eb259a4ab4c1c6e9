#version 450
// List, pass 2: scans the counts, to find where each
// chunk's tiles start in the list. Their total sizes
// the indirect dispatch.
#include "chunks.glsl"

readonly buffer Counts { uint counts[]; };
writeonly buffer Offsets { uint offsets[]; };
writeonly buffer Listed { uint listed; };
writeonly buffer Dispatch { uint dispatch[]; };
uniform uint chunks;
shared uint earlier;

void main() {
    uint me = gl_LocalInvocationID.x;
    uint chunk = gl_GlobalInvocationID.x;
    if (me == 0u)
        earlier = 0u;
    // Counts are so few that each group adds up all the
    // earlier ones by itself, and no group waits for
    // another.
    uint own = chunk < chunks ? counts[chunk] : 0u;
    uint sum = 0u;
    for (uint i = me; i < chunk - me; i += GROUP)
        sum += counts[i];
    barrier();
    atomicAdd(earlier, sum);

    // Its barriers also see the atomics finished.
    uint within = sumBefore(own);
    if (chunk < chunks)
        offsets[chunk] = earlier + within;
    if (chunk == chunks - 1u) {
        uint total = earlier + within + own;
        listed = total;
        // OpenGL promises only 65,535 groups along an
        // axis.
        uint rows = total / 65535u + 1u;
        dispatch[0] = (total + rows - 1u) / rows;
        dispatch[1] = rows;
        dispatch[2] = 1u;
    }
}
