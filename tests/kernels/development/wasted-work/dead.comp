// Steps a spring, with a time step from a constant series and statistics that nobody reads.
#version 450
layout(local_size_x = 256) in;
readonly buffer Springs { vec2 springs[]; };
writeonly buffer Heights { float heights[]; };
uniform uint n;
uniform int steps;
const bool reportEntropy = false;

float timeStep() {
    float sum = 0.0;
    for (int k = 1; k <= 12; k++)
        sum += exp2(-float(k));
    return 0.01 * sum;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    vec2 spring = springs[i];
    float stiffness = pow(spring.x, 1.5) / sqrt(spring.y);
    float damping = exp(-0.01 * atan(spring.y, spring.x));
    float x = 1.0, v = 0.0, entropy = 0.0;
    for (int s = 0; s < steps; s++) {
        v = damping * v - timeStep() * stiffness * x;
        x += timeStep() * v;
        float energy = stiffness * x * x + v * v + 1e-6;
        entropy -= energy * log(energy) * cos(atan(v, x));
    }
    heights[i] = reportEntropy ? entropy : x;
}
