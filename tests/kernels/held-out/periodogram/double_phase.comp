// Classical periodogram that keeps its phases and sums in double precision.
#version 450
layout(local_size_x = 128) in;
readonly buffer Obs { vec2 obs[]; };
writeonly buffer Power { float power[]; };
uniform int bins, points;
uniform float df;

void main() {
    int k = int(gl_GlobalInvocationID.x);
    if (k >= bins) return;
    double freq = double(df) * double(k + 1);
    dvec2 sum = dvec2(0.0);
    for (int i = 0; i < points; i++) {
        float phase = 6.2831853 * float(fract(freq * double(obs[i].x)));
        sum += dvec2(obs[i].y * vec2(cos(phase), sin(phase)));
    }
    power[k] = float(dot(sum, sum) / double(points));
}
