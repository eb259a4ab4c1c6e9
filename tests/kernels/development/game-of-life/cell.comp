// One generation of Life on a torus whose side is a power of two, a texel per cell.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
uniform usampler2D board;
layout(r8ui) writeonly uniform uimage2D next_board;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    ivec2 wrap = textureSize(board, 0) - 1;
    uint crowd = 0u;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            crowd += texelFetch(board, (p + ivec2(dx, dy)) & wrap, 0).r;
    bool alive = crowd == 3u || (crowd == 4u && texelFetch(board, p, 0).r == 1u);
    imageStore(next_board, p, uvec4(alive));
}
