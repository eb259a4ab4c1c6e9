// One Jacobi sweep of Poisson's equation; the border stays at zero.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
readonly buffer Source { float source[]; };
readonly buffer Phi { float phi[]; };
writeonly buffer PhiNew { float phi_new[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x, j = gl_GlobalInvocationID.y;
    if (i == 0 || j == 0 || i >= n - 1 || j >= n - 1) return;
    uint c = j * n + i;
    float h = 1.0 / float(n - 1);
    phi_new[c] = 0.25 * (phi[c - 1] + phi[c + 1] + phi[c - n] + phi[c + n] + h * h * source[c]);
}
