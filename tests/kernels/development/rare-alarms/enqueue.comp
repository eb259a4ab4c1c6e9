// Queues the indices of the high readings.
#version 450
layout(local_size_x = 256) in;
readonly buffer Readings { float readings[]; };
writeonly buffer Queue { uint queue[]; };
buffer Queued { uint queued; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    if (readings[i] >= 0.99)
        queue[atomicAdd(queued, 1u)] = i;
}
