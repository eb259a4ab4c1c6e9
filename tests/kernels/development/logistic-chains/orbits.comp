// A thread owns 128 orbits and advances LIVE of them side by side.
#version 450
layout(local_size_x = 64) in;
readonly buffer Seeds { float seeds[]; };
writeonly buffer Orbits { float orbits[]; };
uniform uint n, steps;

void main() {
    uint t = gl_GlobalInvocationID.x;
    if (t >= n) return;
    for (uint base = 0u; base < 128u; base += uint(LIVE)) {
        float x[LIVE];
        for (int c = 0; c < LIVE; c++)
            x[c] = seeds[(base + uint(c)) * n + t];
        for (uint s = 0u; s < steps; s++)
            for (int c = 0; c < LIVE; c++)
                x[c] = 3.7 * (x[c] - x[c] * x[c]);
        for (int c = 0; c < LIVE; c++)
            orbits[(base + uint(c)) * n + t] = x[c];
    }
}
