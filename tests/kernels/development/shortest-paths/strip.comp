// One round of Floyd-Warshall, sixteen destinations per thread.
#version 450
layout(local_size_x = 32) in;
buffer Dist { uint dist[]; };
uniform int n;
uniform int via;

void main() {
    int from = int(gl_GlobalInvocationID.x);
    int firstTo = 16 * int(gl_GlobalInvocationID.y);
    if (from == via) return;
    uint firstLeg = dist[from * n + via];
    for (int to = firstTo; to < firstTo + 16; to++) {
        if (to != via)
            dist[from * n + to] = min(dist[from * n + to], firstLeg + dist[via * n + to]);
    }
}
