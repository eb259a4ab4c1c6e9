#version 450
// Rung 2: a group reads its tile once, and shares it.
const int TILE = 16;
const int SIDE = TILE + 2; // a halo of one all round
layout(local_size_x = TILE, local_size_y = TILE) in;

uniform sampler2D source;
layout(rgba8) writeonly uniform image2D edges;

// Past the border, the nearest texel inside stands in.
vec3 load(ivec2 at) {
    ivec2 last = textureSize(source, 0) - 1;
    at = clamp(at, ivec2(0), last);
    return texelFetch(source, at, 0).rgb;
}

shared vec3 tile[SIDE][SIDE];

void main() {
    // The place in the picture of tile[0][0].
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE - 1;
    ivec2 me = ivec2(gl_LocalInvocationID.xy) + 1;

    // 256 threads fill 324 cells, so some take two.
    int first = int(gl_LocalInvocationIndex);
    for (int i = first; i < SIDE * SIDE;
         i += TILE * TILE) {
        ivec2 cell = ivec2(i % SIDE, i / SIDE);
        tile[cell.y][cell.x] = load(corner + cell);
    }
    barrier();

    vec3 edge = 9.0 * tile[me.y][me.x];
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            edge -= tile[me.y + y][me.x + x];

    // No thread may leave before the barrier, so this
    // test comes last.
    if (all(lessThan(corner + me, imageSize(edges))))
        imageStore(edges, corner + me, vec4(edge, 1.0));
}
