// Rotates about the centre and lets the sampler interpolate.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D photo;
layout(rgba8) writeonly uniform image2D turned;
uniform float angle;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(turned)) - 0.5;
    mat2 rotation = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    imageStore(turned, pixel, textureLod(photo, rotation * uv + 0.5, 0.0));
}
