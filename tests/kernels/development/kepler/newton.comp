// Solves Kepler's equation with six Newton steps.
#version 450
layout(local_size_x = 256) in;
readonly buffer Anomaly { float anomaly[]; };
readonly buffer Eccentricity { float eccentricity[]; };
writeonly buffer Place { vec2 place[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float M = anomaly[i], e = eccentricity[i];
    float E = M + 0.85 * e * sign(sin(M));
    for (int k = 0; k < 6; k++)
        E -= (E - e * sin(E) - M) / (1.0 - e * cos(E));
    place[i] = vec2(cos(E) - e, sqrt(1.0 - e * e) * sin(E));
}
