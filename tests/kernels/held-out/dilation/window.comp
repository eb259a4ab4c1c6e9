// Replaces each pixel with the brightest one in the square around it.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(r8) readonly uniform image2D src;
layout(r8) writeonly uniform image2D dst;
uniform int radius;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(src);
    if (p.x >= size.x || p.y >= size.y) return;
    float brightest = 0.0;
    for (int y = p.y - radius; y <= p.y + radius; y++) {
        for (int x = p.x - radius; x <= p.x + radius; x++) {
            if (x >= 0 && y >= 0 && x < size.x && y < size.y) {
                brightest = max(brightest, imageLoad(src, ivec2(x, y)).r);
            }
        }
    }
    imageStore(dst, p, vec4(brightest));
}
