// Classical periodogram, eight frequencies per thread by rotating a phasor.
#version 450
layout(local_size_x = 256) in;
readonly buffer Obs { vec2 obs[]; };
writeonly buffer Power { float power[]; };
uniform int bins, points;
uniform float df;
shared vec4 staged[256];

void main() {
    int first = int(gl_GlobalInvocationID.x) * 8;
    vec2 acc[8];
    for (int f = 0; f < 8; f++) acc[f] = vec2(0);
    for (int base = 0; base < points; base += 256) {
        vec2 o = obs[base + int(gl_LocalInvocationIndex)];
        float turn = 6.2831853 * df * o.x;
        staged[gl_LocalInvocationIndex] = vec4(cos(turn), sin(turn), turn, o.y);
        barrier();
        for (int i = 0; i < 256; i++) {
            vec4 s = staged[i];
            float phase = s.z * float(first + 1);
            vec2 z = s.w * vec2(cos(phase), sin(phase));
            for (int f = 0; f < 8; f++) {
                acc[f] += z;
                z = vec2(z.x * s.x - z.y * s.y, z.x * s.y + z.y * s.x);
            }
        }
        barrier();
    }
    for (int f = 0; f < 8; f++)
        if (first + f < bins) power[first + f] = dot(acc[f], acc[f]) / float(points);
}
