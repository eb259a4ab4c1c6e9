#version 450
// Rung 5: each thread reads only its own column, and
// gets its neighbours' sums from their registers. Of 32
// threads side by side, the outer two only lend theirs.
#extension GL_KHR_shader_subgroup_shuffle_relative : require
const int ROWS = 10;
layout(local_size_x = 128) in;

uniform sampler2D source;
layout(rgba8) writeonly uniform image2D edges;

vec3 load(int x, int y) {
    ivec2 last = imageSize(edges) - 1;
    ivec2 at = clamp(ivec2(x, y), ivec2(0), last);
    return texelFetch(source, at, 0).rgb;
}

vec3 threeAt(int x, int y) {
    return load(x, y - 1) + load(x, y) + load(x, y + 1);
}

void main() {
    int me = int(gl_SubgroupID * gl_SubgroupSize
                 + gl_SubgroupInvocationID);
    int x = int(gl_WorkGroupID.x) * 30 + me % 32 - 1;
    int top = (int(gl_WorkGroupID.y) * 4 + me / 32) * ROWS;

    vec3 column[ROWS + 2];
    for (int i = 0; i < ROWS + 2; i++)
        column[i] = load(x, top + i - 1);

    vec4 found[ROWS];
    for (int i = 0; i < ROWS; i++) {
        vec3 three = column[i] + column[i + 1] + column[i + 2];
        vec3 sides = subgroupShuffleUp(three, 1)
                   + subgroupShuffleDown(three, 1);
        // A narrower subgroup cannot reach them.
        if (gl_SubgroupSize < 32)
            sides = threeAt(x - 1, top + i)
                  + threeAt(x + 1, top + i);
        found[i] = vec4(9 * column[i + 1] - three - sides, 1);
    }

    ivec2 size = imageSize(edges);
    if (me % 32 == 0 || me % 32 == 31 || x >= size.x)
        return;
    if (top + ROWS <= size.y) {
        for (int i = 0; i < ROWS; i++)
            imageStore(edges, ivec2(x, top + i), found[i]);
        return;
    }
    for (int i = 0; i < ROWS; i++)
        if (top + i < size.y)
            imageStore(edges, ivec2(x, top + i), found[i]);
}
