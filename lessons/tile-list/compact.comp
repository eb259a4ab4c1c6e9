#version 450
// List, pass 3: a flagged tile's place in the list is
// the number of flags before it. So the list is in
// order, and needs no atomics.
#include "chunks.glsl"

readonly buffer Flags { uint flags[]; };
readonly buffer Offsets { uint offsets[]; };
writeonly buffer List { uint list[]; };

void main() {
    uint me = gl_GlobalInvocationID.x;
    uint word = flags[me];
    uint slot = offsets[gl_WorkGroupID.x] +
                sumBefore(uint(bitCount(word)));
    // Each turn takes the lowest flag off the word.
    for (; word != 0u; word &= word - 1u)
        list[slot++] = me * 32u + uint(findLSB(word));
}
