// One step of the smoke.
// Places run from 0 to 1, and y points down.
layout(local_size_x = 4, local_size_y = 4,
    local_size_z = 4) in;

uniform sampler3D smoke;
layout(r32f) writeonly uniform image3D moved;
uniform float swirl, clock;

// How far the air moves in one step. No wave varies along
// its own direction, so the air never piles up.
vec3 wind(vec3 here) {
    vec3 waves = sin(9.0 * here.yzx + 0.11 * clock)
        + 0.7 * sin(23.0 * here.zxy - 0.17 * clock);
    return vec3(0, -0.018, 0) + 0.007 * swirl * waves;
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    ivec3 size = imageSize(moved);
    if (any(greaterThanEqual(texel, size)))
        return;
    vec3 here = (vec3(texel) + 0.5) / vec3(size);

    vec3 from = here - wind(here);
    float carried = textureLod(smoke, from, 0.0).r;

    float made = 1.0 - smoothstep(0.07, 0.12,
        distance(here, vec3(0.5, 0.87, 0.5)));
    imageStore(moved, texel,
        vec4(max(0.985 * carried, made)));
}
