// Inserts each good score into a sorted private array, at a place that depends on the data.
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
        float score = scores[item * n + query];
        if (score <= best[K - 1]) continue;
        int place = K - 1;
        for (; place > 0; place--) {
            if (best[place - 1] >= score) break;
            best[place] = best[place - 1];
        }
        best[place] = score;
    }
    for (int k = 0; k < K; k++) winners[uint(k) * n + query] = best[k];
}
