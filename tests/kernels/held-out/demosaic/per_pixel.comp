// Bilinear RGGB demosaic with one case for each kind of pixel.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D raw;
layout(rgba8) writeonly uniform image2D photo;

float at(int dx, int dy) {
    vec2 pos = vec2(gl_GlobalInvocationID.xy) + vec2(dx, dy) + 0.5;
    return textureLod(raw, pos / vec2(textureSize(raw, 0)), 0.0).r;
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (p.x >= imageSize(photo).x || p.y >= imageSize(photo).y) return;
    vec3 c;
    if (p.x % 2 == 0 && p.y % 2 == 0) {
        c.r = at(0, 0);
        c.g = (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 4.0;
        c.b = (at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1)) / 4.0;
    } else if (p.x % 2 == 1 && p.y % 2 == 1) {
        c.b = at(0, 0);
        c.g = (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 4.0;
        c.r = (at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1)) / 4.0;
    } else if (p.y % 2 == 0) {
        c = vec3((at(-1, 0) + at(1, 0)) / 2.0, at(0, 0), (at(0, -1) + at(0, 1)) / 2.0);
    } else {
        c = vec3((at(0, -1) + at(0, 1)) / 2.0, at(0, 0), (at(-1, 0) + at(1, 0)) / 2.0);
    }
    imageStore(photo, p, vec4(c, 1.0));
}
