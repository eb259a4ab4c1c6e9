// Edge-preserving smoothing, straight from the formula.
#version 450
layout(local_size_x = 32, local_size_y = 32) in;
layout(rgba8) readonly uniform image2D noisy;
layout(rgba8) writeonly uniform image2D clean;
uniform int radius;

float bell(float x, float sigma) {
    return exp(-(x * x) / (2.0 * sigma * sigma));
}

void main() {
    ivec2 pos = ivec2(gl_GlobalInvocationID.xy);
    vec3 centre = imageLoad(noisy, pos).rgb;
    vec3 result = vec3(0);
    float norm = 0;
    for (int dx = -radius; dx <= radius; dx++) {
        for (int dy = -radius; dy <= radius; dy++) {
            ivec2 q = clamp(pos + ivec2(dx, dy), ivec2(0), imageSize(noisy) - 1);
            vec3 other = imageLoad(noisy, q).rgb;
            float w = bell(length(vec2(dx, dy)), 2.5) * bell(distance(centre, other), 0.3);
            result += other * w;
            norm += w;
        }
    }
    imageStore(clean, pos, vec4(result / norm, 1));
}
