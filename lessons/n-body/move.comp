#version 450
// First the speed, and then the place with the new
// speed. In that order, orbits stay closed.
layout(local_size_x = 64) in;

buffer Bodies { vec4 bodies[]; };
buffer Speeds { vec4 speeds[]; };
readonly buffer Naive { vec4 naive[]; };
readonly buffer Tiled { vec4 tiled[]; };
readonly buffer Blocked { vec4 blocked[]; };
uniform uint n, rung;
uniform float pace;
const uint TILED = 2, BLOCKED = 3;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    vec4 pull = rung == TILED ? tiled[i]
              : rung == BLOCKED ? blocked[i] : naive[i];
    speeds[i] += pace * pull;
    bodies[i] += pace * speeds[i];
}
