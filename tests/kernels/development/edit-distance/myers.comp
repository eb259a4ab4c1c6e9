// Bit-vector edit distance: a column of the table fits in two words.
#version 450
layout(local_size_x = 128) in;
readonly buffer Reads { uvec2 reads[]; };
readonly buffer Query { uint query[]; };
writeonly buffer Distances { int distances[]; };
shared uint matches[4];

void main() {
    uint t = gl_LocalInvocationID.x;
    if (t < 4) matches[t] = 0u;
    barrier();
    if (t < 32) atomicOr(matches[query[t]], 1u << t);
    barrier();

    uvec2 dna = reads[gl_GlobalInvocationID.x];
    uint pv = ~0u, mv = 0u;
    int score = 32;
    for (int i = 0; i < 32; i++) {
        uint eq = matches[bitfieldExtract(i < 16 ? dna.x : dna.y, 2 * (i & 15), 2)];
        uint xv = eq | mv, xh = (((eq & pv) + pv) ^ pv) | eq;
        uint ph = mv | ~(xh | pv), mh = pv & xh;
        score += int(ph >> 31) - int(mh >> 31);
        ph = (ph << 1) | 1u;
        pv = (mh << 1) | ~(xv | ph);
        mv = ph & xv;
    }
    distances[gl_GlobalInvocationID.x] = score;
}
