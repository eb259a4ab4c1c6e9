// A 9 x 9 Gaussian blur that works out each weight as it goes.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8) readonly uniform image2D photo;
layout(rgba8) writeonly uniform image2D blurred;
uniform int radius = 4;
uniform float sigma = 2.0;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(photo);
    if (pixel.x >= size.x || pixel.y >= size.y) return;

    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            float w = exp(-float(dx * dx + dy * dy) / (2.0 * sigma * sigma));
            sum += w * imageLoad(photo, clamp(pixel + ivec2(dx, dy), ivec2(0), size - 1));
            total += w;
        }
    }
    imageStore(blurred, pixel, sum / total);
}
