// Finds the row's maximum eight times, striking out the winner each time.
#version 450
layout(local_size_x = 256) in;
readonly buffer Scores { float scores[]; };
writeonly buffer Best { float best[]; };
shared float row[2048];
shared uint winner[256];

void main() {
    uint t = gl_LocalInvocationID.x;
    for (uint i = t; i < 2048; i += 256) row[i] = scores[gl_WorkGroupID.x * 2048 + i];
    barrier();
    for (uint rank = 0; rank < 8; rank++) {
        uint mine = t * 8;
        for (uint i = 1; i < 8; i++) {
            if (row[t * 8 + i] > row[mine]) mine = t * 8 + i;
        }
        winner[t] = mine;
        barrier();
        for (uint s = 128; s > 0; s >>= 1) {
            if (t < s && row[winner[t + s]] > row[winner[t]]) winner[t] = winner[t + s];
            barrier();
        }
        if (t == 0) {
            best[gl_WorkGroupID.x * 8 + rank] = row[winner[0]];
            row[winner[0]] = -1.0;
        }
        barrier();
    }
}
