#version 450
// Seen at a slant, from the core.
readonly buffer Bodies { vec4 bodies[]; };
uniform vec2 resolution;
uniform uint n;
out vec3 light;

void main() {
    vec3 p = bodies[gl_VertexID].xyz - bodies[0].xyz;
    vec2 seen = 1.5 * vec2(p.x, 0.6 * p.y + 0.8 * p.z);
    gl_Position = vec4(
        seen.x * resolution.y / resolution.x, seen.y, 0, 1);
    bool core = gl_VertexID == 0;
    gl_PointSize = core ? 56 : gl_VertexID % 16 == 0 ? 9 : 6;
    light = mix(vec3(1, 0.7, 0.35), vec3(0.35, 0.55, 1),
                smoothstep(0.1, 0.6, length(p)))
        * (core ? 1.2 : min(40 / sqrt(n), 1));
}
