// Throws darts at a square and counts those inside the quarter circle.
#version 450
layout(local_size_x = 256) in;
buffer Hits { uint hits; };
uniform int darts = 16;
shared uint groupHits;

float rand(inout uint state) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return float(state) / 4294967296.0;
}

void main() {
    uint state = (gl_GlobalInvocationID.x + 1u) * 2654435761u;
    uint mine = 0u;
    for (int i = 0; i < darts; i++) {
        float x = rand(state);
        float y = rand(state);
        if (x * x + y * y < 1.0) mine++;
    }
#if PER_GROUP
    if (gl_LocalInvocationIndex == 0u) groupHits = 0u;
    barrier();
    atomicAdd(groupHits, mine);
    barrier();
    if (gl_LocalInvocationIndex == 0u) atomicAdd(hits, groupHits);
#else
    atomicAdd(hits, mine);
#endif
}
