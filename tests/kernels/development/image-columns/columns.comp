// Writes how much each texel differs from the next to its right; a group runs down a column.
#version 450
layout(local_size_x = 256) in;
layout(FORMAT) readonly uniform image2D picture;
writeonly buffer Edges { float edges[]; };
uniform uint n;

void main() {
    uvec2 id = gl_GlobalInvocationID.xy;
    if (id.x >= n) return;
    ivec2 here = ivec2(id.yx);
    ivec2 right = ivec2(min(id.y + 1u, n - 1u), id.x);
    edges[id.y * n + id.x] = distance(imageLoad(picture, here), imageLoad(picture, right));
}
