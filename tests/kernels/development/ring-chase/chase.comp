// Each thread follows the ring for a fixed number of hops; every load waits for the last.
#version 450
layout(local_size_x = 32) in;
readonly buffer Ring { uint next[]; };
writeonly buffer Ends { uint ends[]; };
uniform uint nodes, hops;

void main() {
    uint node = (gl_GlobalInvocationID.x * 2654435761u) % nodes;
    for (uint hop = 0u; hop < hops; hop++)
        node = next[node];
    ends[gl_GlobalInvocationID.x] = node;
}
