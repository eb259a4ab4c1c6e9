// Demosaics a whole 2x2 RGGB cell from four gathers.
#version 450
layout(local_size_x = 32, local_size_y = 4) in;
uniform sampler2D raw;
layout(rgba8) writeonly uniform image2D photo;

void main() {
    ivec2 p = 2 * ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(p, imageSize(photo)))) return;
    vec2 texel = 1.0 / vec2(imageSize(photo));
    vec4 a = textureGather(raw, vec2(p) * texel);
    vec4 b = textureGather(raw, vec2(p + ivec2(2, 0)) * texel);
    vec4 c = textureGather(raw, vec2(p + ivec2(0, 2)) * texel);
    vec4 d = textureGather(raw, vec2(p + 2) * texel);
    imageStore(photo, p, vec4(a.y, 0.25 * (a.x + a.z + b.x + c.z), 0.25 * (a.w + b.w + c.w + d.w), 1));
    imageStore(photo, p + ivec2(1, 0), vec4(0.5 * (a.y + b.y), b.x, 0.5 * (b.w + d.w), 1));
    imageStore(photo, p + ivec2(0, 1), vec4(0.5 * (a.y + c.y), c.z, 0.5 * (c.w + d.w), 1));
    imageStore(photo, p + 1, vec4(0.25 * (a.y + b.y + c.y + d.y), 0.25 * (b.x + c.z + d.x + d.z), d.w, 1));
}
