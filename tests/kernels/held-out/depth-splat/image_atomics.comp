// Projects each point and keeps the nearest depth over a 2x2 splat.
#version 450
layout(local_size_x = 256) in;
readonly buffer Cloud { vec4 cloud[]; };
layout(r32ui) uniform uimage2D depthImage;
uniform int n;

void main() {
    if (gl_GlobalInvocationID.x >= uint(n)) return;
    vec3 eye = cloud[gl_GlobalInvocationID.x].xyz + vec3(0.0, 0.0, 2.5);
    ivec2 corner = ivec2(floor(eye.xy / eye.z * 900.0 + vec2(640.0, 360.0)));
    for (int dy = 0; dy < 2; dy++) {
        for (int dx = 0; dx < 2; dx++) {
            ivec2 p = corner + ivec2(dx, dy);
            if (p.x >= 0 && p.x < 1280 && p.y >= 0 && p.y < 720)
                imageAtomicMin(depthImage, p, floatBitsToUint(eye.z));
        }
    }
}
