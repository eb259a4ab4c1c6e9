// Moves particles under gravity and bounces them off the floor; one array per field.
#version 450
layout(local_size_x = 256) in;
buffer Px { float px[]; };
buffer Py { float py[]; };
buffer Pz { float pz[]; };
readonly buffer Vx { float vx[]; };
buffer Vy { float vy[]; };
readonly buffer Vz { float vz[]; };
buffer Life { float life[]; };
uniform uint n;
uniform float dt = 0.016;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;

    float v = vy[i] - 9.81 * dt;
    float y = py[i] + v * dt;
    px[i] += vx[i] * dt;
    pz[i] += vz[i] * dt;
    py[i] = abs(y);
    vy[i] = y < 0.0 ? -0.6 * v : v;
    life[i] -= dt;
}
