// Tests whether 3^(m - 1) is 1 modulo m in doubles, which are exact for m below 2^26.
#version 450
layout(local_size_x = 256) in;
readonly buffer Candidates { uint candidates[]; };
writeonly buffer Verdicts { uint verdicts[]; };
uniform uint n;

double timesModulo(double x, double y, double m) {
    double product = x * y;
    double rest = product - floor(product / m) * m;
    return rest < 0.0lf ? rest + m : rest;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uint m = candidates[i] | 1u;
    double power = 3.0lf, result = 1.0lf;
    for (uint e = m - 1u; e != 0u; e >>= 1) {
        if ((e & 1u) != 0u) result = timesModulo(result, power, double(m));
        power = timesModulo(power, power, double(m));
    }
    verdicts[i] = uint(result == 1.0lf);
}
