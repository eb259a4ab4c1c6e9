// Filmic tone curve and gamma, one pixel per thread.
#version 450
layout(local_size_x = GX, local_size_y = GY) in;
layout(rgba16f) readonly uniform image2D hdr;
layout(rgba8) writeonly uniform image2D ldr;

vec3 filmic(vec3 c) {
    return clamp(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14), 0.0, 1.0);
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(p, imageSize(ldr))))
        return;
    vec3 c = filmic(0.6 * imageLoad(hdr, p).rgb);
    imageStore(ldr, p, vec4(pow(c, vec3(1.0 / 2.2)), 1.0));
}
