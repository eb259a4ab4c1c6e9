// Repeats E = M + e sin E until it settles, then goes through the true anomaly.
#version 450
layout(local_size_x = 1024) in;
buffer Anomaly { float anomaly[]; };
buffer Eccentricity { float eccentricity[]; };
buffer Place { vec2 place[]; };
uniform int n;

void main() {
    uint body = gl_GlobalInvocationID.x;
    if (body >= n) return;
    float e = eccentricity[body];
    float guess = anomaly[body];
    for (int attempt = 0; attempt < 200; attempt++) {
        float better = anomaly[body] + e * sin(guess);
        float change = abs(better - guess);
        guess = better;
        if (change < 1e-5) break;
    }
    float nu = 2.0 * atan(sqrt((1.0 + e) / (1.0 - e)) * tan(guess / 2.0));
    float r = 1.0 - e * cos(guess);
    place[body] = vec2(r * cos(nu), r * sin(nu));
}
