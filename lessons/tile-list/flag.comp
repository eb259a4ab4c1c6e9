#version 450
// List, pass 1: one bit for each tile, and a count for
// each chunk. This is the only pass that reads the
// stamps, which are 32 times as large.
#include "chunks.glsl"
#include "condition.glsl"

// The same stamps again, four at a time.
readonly buffer FirstQuads { uvec4 firstQuads[]; };
readonly buffer SecondQuads { uvec4 secondQuads[]; };
writeonly buffer Flags { uint flags[]; };
writeonly buffer Counts { uint counts[]; };
uniform uint count;

const uint QUADS = CHUNK / 4u;
shared uint nibbles[QUADS];
shared uint total;

uint wholeQuad(uint quad) {
    uvec4 a = firstQuads[quad];
    uvec4 b =
        JOIN == ALONE ? uvec4(0) : secondQuads[quad];
    return uint(passes(a.x, b.x)) |
           uint(passes(a.y, b.y)) << 1 |
           uint(passes(a.z, b.z)) << 2 |
           uint(passes(a.w, b.w)) << 3;
}

uint checkedQuad(uint quad) {
    uint nibble = 0u;
    for (uint tile = quad * 4u;
         tile < min(quad * 4u + 4u, count); tile++)
        nibble |= uint(tilePasses(tile)) << tile % 4u;
    return nibble;
}

void main() {
    uint me = gl_LocalInvocationID.x;
    uint chunk = gl_WorkGroupID.x;
    if (me == 0u)
        total = 0u;

    // Neighbouring threads load neighbouring quads, as
    // memory likes...
    uint mine = chunk * QUADS + me;
    if (chunk < count / CHUNK)
        for (uint i = 0u; i < QUADS; i += GROUP)
            nibbles[me + i] = wholeQuad(mine + i);
    else
        for (uint i = 0u; i < QUADS; i += GROUP)
            nibbles[me + i] = checkedQuad(mine + i);
    barrier();

    // ...and then each collects the flags of 32 tiles
    // in a row.
    uint word = 0u;
    for (uint i = 0u; i < 8u; i++)
        word |= nibbles[me * 8u + i] << 4u * i;
    flags[chunk * GROUP + me] = word;
    atomicAdd(total, uint(bitCount(word)));
    barrier();
    if (me == 0u)
        counts[chunk] = total;
}
