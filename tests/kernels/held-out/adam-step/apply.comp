// Corrects the bias of both moments and updates the weights.
#version 450
layout(local_size_x = 64) in;
readonly buffer M { float m[]; };
readonly buffer V { float v[]; };
buffer Weight { float weight[]; };
uniform int n;
uniform float t, rate;

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i >= n) return;
    float m_hat = m[i] / (1.0 - pow(0.9, t));
    float v_hat = v[i] / (1.0 - pow(0.999, t));
    weight[i] -= rate * m_hat / (sqrt(v_hat) + 1e-8);
}
