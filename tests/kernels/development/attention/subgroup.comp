// A subgroup of 32 holds one query, a feature per lane, and adds up each score across its lanes.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
readonly buffer Queries { float queries[]; };
readonly buffer Keys { float keys[]; };
readonly buffer Values { float values[]; };
writeonly buffer Answers { float answers[]; };

void main() {
    uint token = gl_GlobalInvocationID.x / 32u, feature = gl_GlobalInvocationID.x % 32u;
    uint first = token & ~255u;
    float query = queries[token * 32u + feature] * inversesqrt(32.0);
    float peak = -1e30, total = 0.0, answer = 0.0;
    for (uint other = first; other < first + 256u; other++) {
        float score = subgroupAdd(query * keys[other * 32u + feature]);
        float higher = max(peak, score);
        float fade = exp(peak - higher), weight = exp(score - higher);
        answer = answer * fade + weight * values[other * 32u + feature];
        total = total * fade + weight;
        peak = higher;
    }
    answers[token * 32u + feature] = answer / total;
}
