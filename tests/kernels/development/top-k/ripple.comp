// Ripples each score down a sorted private array, whose indices are all known when unrolled.
#version 450
layout(local_size_x = 128) in;
readonly buffer Scores { float scores[]; };
writeonly buffer Winners { float winners[]; };
uniform uint n;
const int K = 32;

void main() {
    uint query = gl_GlobalInvocationID.x;
    if (query >= n) return;
    float best[K];
    for (int k = 0; k < K; k++) best[k] = -1.0;
    for (uint item = 0u; item < 256u; item++) {
        float carried = scores[item * n + query];
        for (int k = 0; k < K; k++) {
            float larger = max(best[k], carried);
            carried = min(best[k], carried);
            best[k] = larger;
        }
    }
    for (int k = 0; k < K; k++) winners[uint(k) * n + query] = best[k];
}
