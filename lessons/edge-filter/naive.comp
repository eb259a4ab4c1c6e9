#version 450
// Rung 1: one thread for each texel, reading all that
// it needs itself.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D source;
layout(rgba8) writeonly uniform image2D edges;

vec3 load(ivec2 at) {
    ivec2 last = textureSize(source, 0) - 1;
    // TODO: past the border this gives black, which
    // looks like an edge. Give the nearest texel
    // inside.
    if (any(lessThan(at, ivec2(0)))
        || any(greaterThan(at, last)))
        return vec3(0.0);
    return texelFetch(source, at, 0).rgb;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(edges))))
        return;

    // TODO: this looks only left and right, so it
    // misses level edges. Make it 8 x the centre, minus
    // all eight neighbours.
    vec3 edge = 2.0 * load(at);
    edge -= load(at + ivec2(-1, 0))
          + load(at + ivec2(1, 0));

    // An rgba8 image clamps what it stores to 0..1.
    imageStore(edges, at, vec4(edge, 1.0));
}
