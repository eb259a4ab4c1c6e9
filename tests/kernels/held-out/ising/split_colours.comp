// Metropolis update with each colour stored in its own plane; the side is a power of two.
#version 450
layout(local_size_x = 128) in;
buffer Planes { uint planes[]; };
uniform int side, iteration;
uniform float accept4, accept8;

void main() {
    int cols = side >> 1, colour = iteration & 1;
    int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
    if (x >= cols) return;
    int me = (colour * side + y) * cols + x;
    int other = (colour ^ 1) * side * cols;
    int beside = (x + (((y ^ colour) & 1) * 2 - 1)) & (cols - 1);
    uint s = planes[me];
    uint unlike = (s ^ planes[other + y * cols + x])
                + (s ^ planes[other + y * cols + beside])
                + (s ^ planes[other + ((y + 1) & (side - 1)) * cols + x])
                + (s ^ planes[other + ((y - 1) & (side - 1)) * cols + x]);
    uint r = uint(me) * 0x9e3779b1u + uint(iteration) * 0x85ebca77u;
    r = (r ^ (r >> 15)) * 0x2c1b3c6du;
    r = (r ^ (r >> 12)) * 0x297a2d39u;
    float p = unlike >= 2u ? 1.0 : unlike == 1u ? accept4 : accept8;
    planes[me] = s ^ uint(float(r >> 8) * (1.0 / 16777216.0) < p);
}
