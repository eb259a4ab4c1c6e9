// Counts the steps until each point escapes the Mandelbrot set.
#version 450
layout(local_size_x = GROUP_X, local_size_y = GROUP_Y) in;
writeonly buffer Escape { uint escape[]; };
uniform uint n;
uniform uint maxSteps = 500u;

void main() {
    uvec2 p = gl_GlobalInvocationID.xy;
    if (p.x >= n || p.y >= n) return;

    REAL cr = REAL(p.x) / REAL(n) * 3.0 - 2.1;
    REAL ci = REAL(p.y) / REAL(n) * 3.0 - 1.5;
    REAL zr = 0.0, zi = 0.0;
    uint steps = 0u;
    while (steps < maxSteps && zr * zr + zi * zi <= 4.0) {
        REAL t = zr * zr - zi * zi + cr;
        zi = 2.0 * zr * zi + ci;
        zr = t;
        steps++;
    }
    escape[p.y * n + p.x] = steps;
}
