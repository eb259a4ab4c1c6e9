#version 450
// Rung 5: keep the memory busy. Each thread combines
// many values by itself, and only then joins a tree.
// The kernel runs twice: over the values, and then as
// one group over the first run's results.
#include "operator.glsl"

const uint GROUP = 256u;
// Of four values each, in flight together.
const uint LOADS = 8u;
const uint CHUNK = GROUP * LOADS * 4u;
layout(local_size_x = GROUP) in;

// The same buffer twice: four values at a time, and one
// at a time.
readonly buffer Quads { T4 quads[]; };
readonly buffer Values { T values[]; };
writeonly buffer Result { T result[]; };
uniform uint count;
shared T tree[GROUP];

// No bounds test stands between these loads, so none
// waits for another.
T4 wholeChunk(uint chunk, uint me) {
    uint first = chunk * GROUP * LOADS + me;
    T4 total = quads[first];
    for (uint i = 1u; i < LOADS; i++)
        total = combine(total, quads[first + i * GROUP]);
    return total;
}

void main() {
    uint me = gl_LocalInvocationID.x;
    uint group = gl_WorkGroupID.x;
    uint groups = gl_NumWorkGroups.x;

    uint chunks = count / CHUNK;
    T4 four = T4(IDENTITY);
    for (uint chunk = group; chunk < chunks;
         chunk += groups)
        four = combine(four, wholeChunk(chunk, me));
    T total = combine(combine(four.x, four.y),
                      combine(four.z, four.w));

    // What is left over goes to the group whose turn is
    // next.
    if (group == chunks % groups)
        for (uint i = chunks * CHUNK + me; i < count;
             i += GROUP)
            total = combine(total, values[i]);

    tree[me] = total;
    barrier();
    for (uint stride = GROUP / 2u; stride > 0u;
         stride /= 2u) {
        if (me < stride)
            tree[me] =
                combine(tree[me], tree[me + stride]);
        barrier();
    }
    if (me == 0u)
        result[group] = tree[0];
}
