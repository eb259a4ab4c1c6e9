#version 450
// Conditional stamping: the tiles that pass get the
// clock's time, and the others keep theirs. It wakes
// the tiles that the brush touched.
#include "condition.glsl"

layout(local_size_x = 256) in;
buffer Stamps { uint stamps[]; };
readonly buffer Clock { uint clock; };
uniform uint count;

void main() {
    uint tile = gl_GlobalInvocationID.x;
    if (tile >= count)
        return;
    if (tilePasses(tile))
        stamps[tile] = clock;
}
