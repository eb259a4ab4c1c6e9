// A 9 x 9 Gaussian blur through a sampler, which handles the edges.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D photo;
layout(rgba8) writeonly uniform image2D blurred;

const float W[5] = float[](0.2042, 0.1802, 0.1238, 0.0663, 0.0276);

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(p, imageSize(blurred)))) return;

    vec2 texel = 1.0 / vec2(textureSize(photo, 0));
    vec2 uv = (vec2(p) + 0.5) * texel;
    vec4 c = vec4(0);
    for (int j = -4; j <= 4; ++j)
        for (int i = -4; i <= 4; ++i)
            c += W[abs(i)] * W[abs(j)] * textureLod(photo, uv + vec2(i, j) * texel, 0.0);
    imageStore(blurred, p, c);
}
