// All-pairs gravity with bodies staged in shared memory; n is a multiple of TILE.
#version 450
#define TILE 64
layout(local_size_x = TILE) in;
readonly buffer Bodies { vec4 bodies[]; };
writeonly buffer Accel { vec4 accel[]; };
uniform uint n;
shared vec4 cache[TILE];

void main() {
    vec3 p = bodies[gl_GlobalInvocationID.x].xyz;
    vec3 a = vec3(0.0);
    for (uint base = 0; base < n; base += TILE) {
        cache[gl_LocalInvocationIndex] = bodies[base + gl_LocalInvocationIndex];
        barrier();
        for (int k = 0; k < TILE; ++k) {
            vec3 r = cache[k].xyz - p;
            float inv = inversesqrt(dot(r, r) + 0.001);
            a += r * (cache[k].w * inv * inv * inv);
        }
        barrier();
    }
    accel[gl_GlobalInvocationID.x] = vec4(a, 0.0);
}
