#version 450
// Rung 3: each thread filters a block of COLUMNS x ROWS texels, and
// shares the reads within it through registers. No barrier is needed.
layout(local_size_x = 32, local_size_y = 4) in;

uniform sampler2D source;
layout(rgba8) writeonly uniform image2D edges;

void main() {
    ivec2 size = imageSize(edges);
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(COLUMNS, ROWS);

    // All the reads come first, so that they travel together. The
    // sampler clamps at the border, at no cost.
    vec3 block[ROWS + 2][COLUMNS + 2];
    vec2 texel = 1.0 / vec2(size);
    vec2 corner = (vec2(first) - 0.5) * texel;
    for (int y = 0; y < ROWS + 2; y++)
        for (int x = 0; x < COLUMNS + 2; x++) {
            vec2 uv = corner + vec2(x, y) * texel;
            block[y][x] = textureLod(source, uv, 0.0).rgb;
        }

    // A row's sum of three serves three outputs.
    vec3 sums[ROWS + 2][COLUMNS];
    for (int y = 0; y < ROWS + 2; y++)
        for (int x = 0; x < COLUMNS; x++)
            sums[y][x] = block[y][x] + block[y][x + 1] + block[y][x + 2];

    // OpenGL drops a store that falls outside an image.
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            vec3 nine = sums[y][x] + sums[y + 1][x] + sums[y + 2][x];
            vec3 edge = 9.0 * block[y + 1][x + 1] - nine;
            imageStore(edges, first + ivec2(x, y), vec4(edge, 1.0));
        }
}
