// Adds up the pull of every other body; w is the mass.
#version 450
layout(local_size_x = 64) in;
buffer Bodies { vec4 bodies[]; };
buffer Accel { vec4 accel[]; };
uniform int n;

void main() {
    int me = int(gl_GlobalInvocationID.x);
    if (me >= n) return;

    vec3 total = vec3(0.0);
    for (int other = 0; other < n; other++) {
        if (other == me) continue;
        vec3 diff = bodies[other].xyz - bodies[me].xyz;
        float dist = sqrt(dot(diff, diff) + 0.001);
        total += bodies[other].w * diff / (dist * dist * dist);
    }
    accel[me] = vec4(total, 0.0);
}
