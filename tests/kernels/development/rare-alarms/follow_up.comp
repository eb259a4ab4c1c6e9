// Integrates a dose for each queued reading.
#version 450
layout(local_size_x = 128) in;
readonly buffer Readings { float readings[]; };
readonly buffer Queue { uint queue[]; };
readonly buffer Queued { uint queued; };
writeonly buffer Doses { float doses[]; };

void main() {
    if (gl_GlobalInvocationID.x >= queued) return;
    uint i = queue[gl_GlobalInvocationID.x];
    float reading = readings[i];
    float amount = reading, dose = 0.0;
    for (int hour = 0; hour < 400; hour++) {
        amount -= 0.01 * amount / (0.3 + amount);
        dose += amount;
    }
    doses[i] = dose;
}
