// Back-projects a sinogram, letting the texture unit interpolate between detectors.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D sinogram;
layout(r32f) writeonly uniform image2D slice;
uniform int side, angles;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (max(p.x, p.y) >= side) return;
    vec2 r = ((vec2(p) + 0.5) / float(side) - 0.5) / 1.5;
    float dv = 1.0 / float(angles), c = cos(3.14159265 * dv), s = sin(3.14159265 * dv);
    mat2 turn = mat2(c, -s, s, c);
    float density = 0.0;
    for (int a = 0; a < angles; ++a) {
        density += textureLod(sinogram, vec2(r.x + 0.5, (float(a) + 0.5) * dv), 0.0).x;
        r = turn * r;
    }
    imageStore(slice, p, vec4(density * dv));
}
