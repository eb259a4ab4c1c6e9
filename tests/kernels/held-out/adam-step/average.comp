// Moves a running average towards the gradient or its square.
#version 450
layout(local_size_x = 64) in;
readonly buffer Grad { float grad[]; };
buffer Running { float running[]; };
uniform int n, power;
uniform float decay;

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i >= n) return;
    float g = grad[i];
    if (power == 2) g = g * g;
    running[i] = decay * running[i] + (1.0 - decay) * g;
}
