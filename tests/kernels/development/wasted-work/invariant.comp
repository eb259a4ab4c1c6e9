// Steps a spring, working out its unchanging coefficients again in every step.
#version 450
layout(local_size_x = 256) in;
readonly buffer Springs { vec2 springs[]; };
writeonly buffer Heights { float heights[]; };
uniform uint n;
uniform int steps;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    vec2 spring = springs[i];
    float x = 1.0, v = 0.0;
    for (int s = 0; s < steps; s++) {
        float stiffness = pow(spring.x, 1.5) / sqrt(spring.y);
        float damping = exp(-0.01 * atan(spring.y, spring.x));
        v = damping * v - 0.01 * stiffness * x;
        x += 0.01 * v;
    }
    heights[i] = x;
}
