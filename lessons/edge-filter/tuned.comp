#version 450
// Rung 3: each thread filters a column of ROWS texels,
// and shares the reads within it through registers. No
// barrier is needed.
layout(local_size_x = 32, local_size_y = 4) in;

uniform sampler2D source;
layout(rgba8) writeonly uniform image2D edges;

vec3 load(int x, int y) {
    ivec2 last = imageSize(edges) - 1;
    ivec2 at = clamp(ivec2(x, y), ivec2(0), last);
    return texelFetch(source, at, 0).rgb;
}

void main() {
    // Threads side by side take texels side by side, as
    // memory likes.
    int x = int(gl_GlobalInvocationID.x);
    int top = int(gl_GlobalInvocationID.y) * ROWS;

    // All the reads come first, so that they travel
    // together.
    vec3 centres[ROWS + 2];
    vec3 sums[ROWS + 2];
    for (int i = 0; i < ROWS + 2; i++) {
        int y = top + i - 1;
        centres[i] = load(x, y);
        sums[i] =
            load(x - 1, y) + centres[i] + load(x + 1, y);
    }

    // A row's sum serves three outputs.
    vec4 found[ROWS];
    for (int i = 0; i < ROWS; i++) {
        vec3 nine = sums[i] + sums[i + 1] + sums[i + 2];
        found[i] = vec4(9.0 * centres[i + 1] - nine, 1.0);
    }

    // Only a column that sticks out of the picture
    // pays for a test of each texel.
    ivec2 size = imageSize(edges);
    if (x < size.x && top + ROWS <= size.y) {
        for (int i = 0; i < ROWS; i++)
            imageStore(edges, ivec2(x, top + i), found[i]);
        return;
    }
    for (int i = 0; i < ROWS; i++)
        if (x < size.x && top + i < size.y)
            imageStore(edges, ivec2(x, top + i), found[i]);
}
