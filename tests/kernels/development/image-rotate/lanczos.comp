// Rotates about the centre with a 4 x 4 Lanczos window.
#version 450
layout(local_size_x = 32, local_size_y = 4) in;
uniform sampler2D photo;
layout(rgba8) writeonly uniform image2D turned;
uniform float angle;
uniform int side;

float lanczos(float x) {
    x = max(abs(x), 1e-4) * 3.14159265;
    return 2.0 * sin(x) * sin(0.5 * x) / (x * x);
}

void main() {
    vec2 d = vec2(gl_GlobalInvocationID.xy) + 0.5 - 0.5 * side;
    float c = cos(angle), s = sin(angle);
    vec2 src = vec2(c * d.x - s * d.y, s * d.x + c * d.y) + 0.5 * side - 0.5;
    ivec2 base = ivec2(floor(src));
    vec2 f = fract(src);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int j = -1; j <= 2; j++) {
        for (int i = -1; i <= 2; i++) {
            float w = lanczos(i - f.x) * lanczos(j - f.y);
            sum += w * texelFetch(photo, (base + ivec2(i, j)) & (side - 1), 0);
            total += w;
        }
    }
    imageStore(turned, ivec2(gl_GlobalInvocationID.xy), sum / total);
}
