// 9x9 dilation: rows and then columns of a tile in shared memory.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D src;
layout(r8) writeonly uniform image2D dst;
shared float tile[24][24];
shared float rowMax[24][16];

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * 16 - 4;
    ivec2 l = ivec2(gl_LocalInvocationID.xy);
    ivec2 last = textureSize(src, 0) - 1;
    for (int i = int(gl_LocalInvocationIndex); i < 24 * 24; i += 256) {
        ivec2 t = ivec2(i % 24, i / 24);
        tile[t.y][t.x] = texelFetch(src, clamp(corner + t, ivec2(0), last), 0).r;
    }
    barrier();
    for (int y = l.y; y < 24; y += 16) {
        float m = tile[y][l.x];
        for (int k = 1; k < 9; k++) m = max(m, tile[y][l.x + k]);
        rowMax[y][l.x] = m;
    }
    barrier();
    float result = rowMax[l.y][l.x];
    for (int k = 1; k < 9; k++) result = max(result, rowMax[l.y + k][l.x]);
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThanEqual(p, last))) imageStore(dst, p, vec4(result));
}
