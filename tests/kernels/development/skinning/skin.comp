// Linear blend skinning; CACHE_BONES copies the palette to shared memory first.
#version 450
layout(local_size_x = 128) in;
readonly buffer Rest { vec4 rest[]; };
readonly buffer Joints { uvec4 joints[]; };
readonly buffer Influence { vec4 influence[]; };
readonly buffer Bones { vec4 bones[]; };
writeonly buffer Posed { vec4 posed[]; };

#if CACHE_BONES
shared vec4 palette[768];
#else
#define palette bones
#endif

mat4 bone(uint j) {
    return mat4(palette[4 * j], palette[4 * j + 1], palette[4 * j + 2], palette[4 * j + 3]);
}

void main() {
#if CACHE_BONES
    for (uint k = gl_LocalInvocationID.x; k < 768; k += 128)
        palette[k] = bones[k];
    barrier();
#endif
    uint v = gl_GlobalInvocationID.x;
    uvec4 j = joints[v];
    vec4 w = influence[v] / dot(influence[v], vec4(1.0));
    mat4 skin = w.x * bone(j.x) + w.y * bone(j.y) + w.z * bone(j.z) + w.w * bone(j.w);
    posed[v] = skin * vec4(rest[v].xyz, 1.0);
}
