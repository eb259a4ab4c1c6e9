// Tone maps a whole row of the picture in each thread.
#version 450
layout(local_size_x = 64) in;
uniform sampler2D hdr;
layout(rgba8) writeonly uniform image2D ldr;
uniform int side;

void main() {
    int y = int(gl_GlobalInvocationID.x);
    if (y >= side) return;
    for (int x = 0; x < side; x++) {
        vec4 c = texelFetch(hdr, ivec2(x, y), 0) * 0.6;
        for (int k = 0; k < 3; k++) {
            float v = c[k] * (2.51 * c[k] + 0.03) / (c[k] * (2.43 * c[k] + 0.59) + 0.14);
            c[k] = pow(min(v, 1.0), 0.4545);
        }
        c.a = 1.0;
        imageStore(ldr, ivec2(x, y), c);
    }
}
