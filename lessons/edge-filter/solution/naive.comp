#version 450
// Rung 1: one thread for each texel, reading all that
// it needs itself.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D source;
layout(rgba8) writeonly uniform image2D edges;

// Past the border, the nearest texel inside stands in.
vec3 load(ivec2 at) {
    ivec2 last = textureSize(source, 0) - 1;
    at = clamp(at, ivec2(0), last);
    return texelFetch(source, at, 0).rgb;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(edges))))
        return;

    // The loops take the centre away too, hence 9 and
    // not 8.
    vec3 edge = 9.0 * load(at);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            edge -= load(at + ivec2(x, y));

    // An rgba8 image clamps what it stores to 0..1.
    imageStore(edges, at, vec4(edge, 1.0));
}
