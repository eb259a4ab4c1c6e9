// One jump-flood round: keeps the best site known to nine spaced pixels.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
readonly buffer Sites { vec2 sites[]; };
layout(r32ui) readonly uniform uimage2D owner;
layout(r32ui) writeonly uniform uimage2D spare;
uniform int side, jump;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    float best = 1e20;
    uint bestId = 0u;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            ivec2 q = p + jump * ivec2(x, y);
            if (q.x < 0 || q.y < 0 || q.x >= side || q.y >= side) continue;
            uint id = imageLoad(owner, q).r;
            if (id == 0u) continue;
            vec2 d = sites[id - 1u] * side - vec2(p);
            if (dot(d, d) < best) {
                best = dot(d, d);
                bestId = id;
            }
        }
    }
    imageStore(spare, p, uvec4(bestId));
}
