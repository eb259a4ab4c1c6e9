// Adds ten more views of the sinogram to the slice.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D sinogram;
layout(r32f) uniform image2D slice;
uniform int side, angles, firstView;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (p.x >= side || p.y >= side) return;
    vec2 r = ((vec2(p) + 0.5) / float(side) - 0.5) / 1.5;
    float value = firstView == 0 ? 0.0 : imageLoad(slice, p).r;
    for (int i = 0; i < 10; i++) {
        float v = (float(firstView + i) + 0.5) / float(angles);
        float u = 0.5 + dot(r, vec2(cos(v * 3.14159265), sin(v * 3.14159265)));
        value += textureLod(sinogram, vec2(u, v), 0.0).r / float(angles);
    }
    imageStore(slice, p, vec4(value));
}
