// One radix-2 stage, in place.
#version 450
layout(local_size_x = 256) in;
buffer Spectrum { vec2 spectrum[]; };
uniform uint stage;

void main() {
    uint span = 1u << stage;
    uint k = gl_GlobalInvocationID.x % span;
    uint lo = gl_GlobalInvocationID.x / span * 2 * span + k;
    float phase = -3.14159265 * float(k) / float(span);
    vec2 a = spectrum[lo], b = spectrum[lo + span];
    vec2 t = vec2(b.x * cos(phase) - b.y * sin(phase), b.x * sin(phase) + b.y * cos(phase));
    spectrum[lo] = a + t;
    spectrum[lo + span] = a - t;
}
