// Every record updates its category's statistics directly.
#version 450
layout(local_size_x = 256) in;
readonly buffer Category { uint category[]; };
readonly buffer Amount { uint amount[]; };
buffer Stats { uint stats[]; };

void main() {
    uint row = gl_GlobalInvocationID.x;
    uint c = category[row];
    atomicAdd(stats[3 * c], 1u);
    atomicAdd(stats[3 * c + 1], amount[row]);
    atomicMax(stats[3 * c + 2], amount[row]);
}
