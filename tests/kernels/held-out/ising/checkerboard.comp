// Metropolis update of the black or the white squares of a spin lattice.
#version 450
layout(local_size_x = 32, local_size_y = 32) in;
buffer Spins { int spins[]; };
uniform int side;
uniform int iteration;
uniform float beta;

int spin(int x, int y) {
    return 2 * spins[((y + side) % side) * side + (x + side) % side] - 1;
}

float random(uint v) {
    v = (v ^ (v >> 16)) * 0x7feb352du;
    v = (v ^ (v >> 15)) * 0x846ca68bu;
    return float(v ^ (v >> 16)) / 4294967296.0;
}

void main() {
    int x = int(gl_GlobalInvocationID.x);
    int y = int(gl_GlobalInvocationID.y);
    if (x >= side || y >= side || (x + y + iteration) % 2 != 0) return;
    int dE = 2 * spin(x, y) * (spin(x - 1, y) + spin(x + 1, y) + spin(x, y - 1) + spin(x, y + 1));
    if (dE <= 0 || random(uint((iteration * side + y) * side + x)) < exp(-beta * float(dE))) {
        spins[y * side + x] = 1 - spins[y * side + x];
    }
}
