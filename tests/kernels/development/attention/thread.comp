// A thread holds one query and runs an online softmax over its sequence's keys.
#version 450
layout(local_size_x = 64) in;
readonly buffer Queries { vec4 queries[]; };
readonly buffer Keys { vec4 keys[]; };
readonly buffer Values { vec4 values[]; };
writeonly buffer Answers { vec4 answers[]; };

void main() {
    uint token = gl_GlobalInvocationID.x, first = token & ~255u;
    vec4 query[8], answer[8];
    for (uint f = 0u; f < 8u; f++) {
        query[f] = queries[token * 8u + f] * inversesqrt(32.0);
        answer[f] = vec4(0.0);
    }
    float peak = -1e30, total = 0.0;
    for (uint other = first; other < first + 256u; other++) {
        float score = 0.0;
        for (uint f = 0u; f < 8u; f++) score += dot(query[f], keys[other * 8u + f]);
        float higher = max(peak, score);
        float fade = exp(peak - higher), weight = exp(score - higher);
        for (uint f = 0u; f < 8u; f++) answer[f] = answer[f] * fade + weight * values[other * 8u + f];
        total = total * fade + weight;
        peak = higher;
    }
    for (uint f = 0u; f < 8u; f++) answers[token * 8u + f] = answer[f] / total;
}
