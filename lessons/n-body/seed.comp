#version 450
// A disc with two arms, round a heavy core: body 0.
layout(local_size_x = 64) in;

readonly buffer Dice { vec4 dice[]; };
writeonly buffer Bodies { vec4 bodies[]; };
writeonly buffer Speeds { vec4 speeds[]; };
uniform uint n;
const float DISC_MASS = 0.12;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    vec4 d = dice[i];
    float radius = 0.1 + 0.8 * d.x;
    float angle = radians(180) * (i % 2) - 5 * radius
        + 1.4 * (d.y + d.z - 1);
    vec2 way = vec2(cos(angle), sin(angle));
    float speed = sqrt((1 + DISC_MASS * d.x) / radius);
    bodies[i] = i == 0 ? vec4(0, 0, 0, 1)
        : vec4(radius * way, 0.06 * (d.w - 0.5), DISC_MASS / n);
    speeds[i] = i == 0 ? vec4(0)
        : vec4(speed * vec2(-way.y, way.x), 0, 0);
}
