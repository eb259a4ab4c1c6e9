#version 450
// Towards rung 3: each thread filters a block of 2 x 2
// texels. Set Rung to block to run it.
layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D source;
layout(rgba8) writeonly uniform image2D edges;

vec3 load(ivec2 at) {
    ivec2 last = textureSize(source, 0) - 1;
    at = clamp(at, ivec2(0), last);
    return texelFetch(source, at, 0).rgb;
}

// Each thread has its own copy, in registers.
vec3 near[4][4];

// The filter, centred on near[y][x].
vec4 edgeAt(int x, int y) {
    vec3 edge = 9.0 * near[y][x];
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            edge -= near[y + dy][x + dx];
    return vec4(edge, 1.0);
}

// A block may stick out of the picture.
void store(ivec2 at, vec4 edge) {
    if (all(lessThan(at, imageSize(edges))))
        imageStore(edges, at, edge);
}

void main() {
    // The block's top left texel, and near[1][1].
    ivec2 first = 2 * ivec2(gl_GlobalInvocationID.xy);

    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            near[y][x] = load(first + ivec2(x, y) - 1);
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++)
            store(first + ivec2(x, y),
                  edgeAt(x + 1, y + 1));
}
