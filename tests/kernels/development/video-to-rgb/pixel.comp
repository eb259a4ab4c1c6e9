// Converts one video pixel to packed RGBA.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D luma, chroma;
writeonly buffer Pixels { uint pixels[]; };
uniform int w, h;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    float y = texelFetch(luma, p, 0).r;
    vec2 c = texelFetch(chroma, p / 2, 0).rg - 0.5;
    vec3 rgb = y + vec3(1.5748 * c.y, -0.1873 * c.x - 0.4681 * c.y, 1.8556 * c.x);
    uvec3 b = uvec3(clamp(rgb, 0.0, 1.0) * 255.0 + 0.5);
    pixels[p.y * w + p.x] = b.r | b.g << 8 | b.b << 16 | 0xFF000000u;
}
