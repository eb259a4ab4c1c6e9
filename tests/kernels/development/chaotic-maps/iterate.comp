// Iterates one of four maps; `run` consecutive threads share the same one.
#version 450
layout(local_size_x = 256) in;
readonly buffer Starts { vec2 starts[]; };
writeonly buffer Ends { vec2 ends[]; };
uniform uint n, run;
uniform int steps;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    vec2 p = starts[i];
    switch ((i / run) % 4u) {
    case 0u:
        for (int s = 0; s < steps; s++) p = vec2(1.0 - 1.4 * p.x * p.x + p.y, 0.3 * p.x);
        break;
    case 1u:
        for (int s = 0; s < steps; s++) p = 3.9 * p * (1.0 - p);
        break;
    case 2u:
        for (int s = 0; s < steps; s++) p = vec2(1.0 - p.y + abs(p.x), p.x);
        break;
    default:
        for (int s = 0; s < steps; s++) p = vec2(sin(1.7 * p.y) + 0.6 * p.x, cos(2.1 * p.x));
    }
    ends[i] = p;
}
