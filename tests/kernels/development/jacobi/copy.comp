// Copies the new grid over the old one.
#version 450
layout(local_size_x = 64) in;
writeonly buffer Phi { float phi[]; };
readonly buffer PhiNew { float phi_new[]; };
uniform uint n;

void main() {
    uint c = gl_GlobalInvocationID.x;
    if (c < n * n) phi[c] = phi_new[c];
}
