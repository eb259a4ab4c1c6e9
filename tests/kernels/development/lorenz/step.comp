// A single Runge-Kutta step; the host repeats it.
#version 450
layout(local_size_x = 128) in;
readonly buffer Start { vec4 start[]; };
buffer State { vec4 state[]; };
uniform int first;

vec3 f(vec3 p) {
    return vec3(10.0 * (p.y - p.x), p.x * (28.0 - p.z) - p.y, p.x * p.y - 8.0 / 3.0 * p.z);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    float dt = 0.005;
    vec3 p = first == 1 ? start[i].xyz : state[i].xyz;
    vec3 a = f(p), b = f(p + a * dt / 2), c = f(p + b * dt / 2), d = f(p + c * dt);
    state[i] = vec4(p + (a + 2 * b + 2 * c + d) * dt / 6, 0.0);
}
