// Levenshtein distance with one row of the table; reads hold two bits per base.
#version 450
layout(local_size_x = 128) in;
readonly buffer Reads { uvec2 reads[]; };
readonly buffer Query { uint query[]; };
writeonly buffer Distances { int distances[]; };
uniform int len;

void main() {
    uvec2 dna = reads[gl_GlobalInvocationID.x];
    int row[65];
    for (int j = 0; j <= len; j++)
        row[j] = j;
    for (int i = 0; i < len; i++) {
        uint letter = (dna[i / 16] >> (2 * (i % 16))) & 3u;
        int diagonal = row[0];
        row[0] = i + 1;
        for (int j = 1; j <= len; j++) {
            int above = row[j];
            int cost = letter == query[j - 1] ? 0 : 1;
            row[j] = min(min(above, row[j - 1]) + 1, diagonal + cost);
            diagonal = above;
        }
    }
    distances[gl_GlobalInvocationID.x] = row[len];
}
