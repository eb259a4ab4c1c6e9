// Lomb-Scargle power at one frequency per thread, straight from the formula.
#version 450
layout(local_size_x = 256) in;
readonly buffer Obs { vec2 obs[]; };
writeonly buffer Power { float power[]; };
uniform int bins, points;
uniform float df;

void main() {
    int k = int(gl_GlobalInvocationID.x);
    if (k >= bins) return;
    float omega = 2.0 * 3.14159265 * df * float(k + 1);
    float s2 = 0.0, c2 = 0.0;
    for (int i = 0; i < points; i++) {
        s2 += sin(2.0 * omega * obs[i].x);
        c2 += cos(2.0 * omega * obs[i].x);
    }
    float tau = atan(s2, c2) / (2.0 * omega);
    float yc = 0.0, ys = 0.0, cc = 0.0, ss = 0.0;
    for (int i = 0; i < points; i++) {
        float c = cos(omega * (obs[i].x - tau));
        float s = sin(omega * (obs[i].x - tau));
        yc += obs[i].y * c;
        ys += obs[i].y * s;
        cc += c * c;
        ss += s * s;
    }
    power[k] = 0.5 * (yc * yc / cc + ys * ys / ss);
}
