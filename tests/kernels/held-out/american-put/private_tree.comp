// Prices one American put per thread by rolling back a binomial tree.
#version 450
layout(local_size_x = 64) in;
readonly buffer Strike { float strike[]; };
readonly buffer Vol { float vol[]; };
writeonly buffer Price { float price[]; };
uniform int options, steps;

void main() {
    int id = int(gl_GlobalInvocationID.x);
    if (id >= options) return;
    float dt = 1.0 / float(steps);
    float up = exp(vol[id] * sqrt(dt));
    float growth = exp(0.03 * dt);
    float p = (growth - 1.0 / up) / (up - 1.0 / up);
    float value[128];
    for (int j = 0; j <= steps; j++) {
        value[j] = max(strike[id] - 100.0 * pow(up, float(2 * j - steps)), 0.0);
    }
    for (int i = steps - 1; i >= 0; i--) {
        for (int j = 0; j <= i; j++) {
            float hold = (p * value[j + 1] + (1.0 - p) * value[j]) / growth;
            float exercise = strike[id] - 100.0 * pow(up, float(2 * j - i));
            value[j] = max(hold, exercise);
        }
    }
    price[id] = value[0];
}
