// Each group counts 8192 points in shared memory, then adds its counts to the buffer.
#version 450
layout(local_size_x = 1024) in;
readonly buffer Points { vec2 points[]; };
buffer Cells { uint cells[]; };
uniform uint n;

shared uint counts[32][32];

void main() {
    uint t = gl_LocalInvocationID.x;
    counts[t / 32u][t % 32u] = 0u;
    barrier();
    uint end = min(n, (gl_WorkGroupID.x + 1u) * 8192u);
    for (uint i = gl_WorkGroupID.x * 8192u + t; i < end; i += 1024u) {
        uvec2 cell = min(uvec2(points[i] * 32.0), 31u);
        atomicAdd(counts[cell.y][cell.x], 1u);
    }
    barrier();
    atomicAdd(cells[t], counts[t / 32u][t % 32u]);
}
