// Most threads leave at once; the few with a high reading integrate a dose.
#version 450
layout(local_size_x = 256) in;
readonly buffer Readings { float readings[]; };
writeonly buffer Doses { float doses[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    float reading = readings[i];
    if (reading < 0.99) return;
    float amount = reading, dose = 0.0;
    for (int hour = 0; hour < 400; hour++) {
        amount -= 0.01 * amount / (0.3 + amount);
        dose += amount;
    }
    doses[i] = dose;
}
