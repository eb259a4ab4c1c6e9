// One round of Floyd-Warshall: tries every route through vertex k.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
buffer Dist { uint dist[]; };
uniform int n, k;

void main() {
    int j = int(gl_GlobalInvocationID.x);
    int i = int(gl_GlobalInvocationID.y);
    uint detour = dist[i * n + k] + dist[k * n + j];
    if (detour < dist[i * n + j])
        dist[i * n + j] = detour;
}
