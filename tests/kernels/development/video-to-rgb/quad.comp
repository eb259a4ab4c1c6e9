// Converts the 2 x 2 pixels that share a chroma sample, with one gather.
#version 450
layout(local_size_x = 32, local_size_y = 8) in;
uniform sampler2D luma, chroma;
writeonly buffer Pixels { uint pixels[]; };
uniform int w, h;

void main() {
    ivec2 q = ivec2(gl_GlobalInvocationID.xy);
    vec4 y = textureGather(luma, vec2(2 * q + 1) / vec2(w, h));
    vec2 c = texelFetch(chroma, q, 0).rg - 0.5;
    vec4 tint = vec4(1.5748 * c.y, -0.1873 * c.x - 0.4681 * c.y, 1.8556 * c.x, 1.0);
    int top = 2 * (q.y * w + q.x);
    pixels[top] = packUnorm4x8(tint + y.w);
    pixels[top + 1] = packUnorm4x8(tint + y.z);
    pixels[top + w] = packUnorm4x8(tint + y.x);
    pixels[top + w + 1] = packUnorm4x8(tint + y.y);
}
