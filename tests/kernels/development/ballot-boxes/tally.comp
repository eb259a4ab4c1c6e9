// Adds each vote's weight to the box that its low bits name.
#version 450
layout(local_size_x = 256) in;
readonly buffer Votes { uint votes[]; };
buffer Boxes { uint boxes[]; };
uniform uint n, mask;

void main() {
    if (gl_GlobalInvocationID.x >= n) return;
    uint vote = votes[gl_GlobalInvocationID.x];
    uint weight = 1u + (vote >> 30);
    atomicAdd(boxes[vote & mask], weight);
}
