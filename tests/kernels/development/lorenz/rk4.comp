// Follows one trajectory through all its Runge-Kutta steps.
#version 450
layout(local_size_x = 128) in;
readonly buffer Start { vec4 start[]; };
writeonly buffer State { vec4 state[]; };
uniform int steps;

VEC slope(VEC p) {
    return VEC(10.0 * (p.y - p.x), p.x * (28.0 - p.z) - p.y, p.x * p.y - 2.6666667 * p.z);
}

void main() {
    const REAL h = 0.005;
    VEC p = VEC(start[gl_GlobalInvocationID.x].xyz);
    for (int s = 0; s < steps; s++) {
        VEC k1 = slope(p);
        VEC k2 = slope(p + 0.5 * h * k1);
        VEC k3 = slope(p + 0.5 * h * k2);
        VEC k4 = slope(p + h * k3);
        p += h / 6.0 * (k1 + 2.0 * (k2 + k3) + k4);
    }
    state[gl_GlobalInvocationID.x] = vec4(vec3(p), 0.0);
}
