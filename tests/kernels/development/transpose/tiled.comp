// Transposes through a 32 x 32 shared tile; n is a multiple of 32.
#version 450
layout(local_size_x = 32, local_size_y = 8) in;
readonly buffer A { float a[]; };
writeonly buffer B { float b[]; };
uniform uint n;

shared float tile[32][32 + PAD];

void main() {
    uvec2 t = gl_LocalInvocationID.xy;
    uvec2 corner = gl_WorkGroupID.xy * 32u;
    for (uint j = 0u; j < 32u; j += 8u)
        tile[t.y + j][t.x] = a[(corner.y + t.y + j) * n + corner.x + t.x];
    barrier();
    for (uint j = 0u; j < 32u; j += 8u)
        b[(corner.x + t.y + j) * n + corner.y + t.x] = tile[t.x][t.y + j];
}
