// The whole Adam update in one kernel, two weights per thread.
#version 450
layout(local_size_x = 512) in;
restrict readonly buffer Grad { vec2 grad[]; };
restrict buffer M { vec2 m[]; };
restrict buffer V { vec2 v[]; };
restrict buffer Weight { vec2 weight[]; };
uniform float stepSize;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= uint(grad.length())) return;
    vec2 g = grad[i];
    vec2 m1 = mix(g, m[i], 0.9), v1 = mix(g * g, v[i], 0.999);
    m[i] = m1;
    v[i] = v1;
    weight[i] -= stepSize * m1 * inversesqrt(v1 + 1e-16);
}
