// Merge path: each thread finds where its share of the output starts, then merges that share.
#version 450
layout(local_size_x = 512) in;
readonly buffer A { uint a[]; };
readonly buffer B { uint b[]; };
writeonly buffer Merged { uint merged[]; };
uniform uint n;

void main() {
    uint threads = gl_NumWorkGroups.x * 512u;
    uint share = (2u * n + threads - 1u) / threads;
    uint begin = min(gl_GlobalInvocationID.x * share, 2u * n);
    uint end = min(begin + share, 2u * n);

    uint low = begin > n ? begin - n : 0u, high = min(begin, n);
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (a[middle] <= b[begin - middle - 1u]) low = middle + 1u;
        else high = middle;
    }

    uint i = low, j = begin - low;
    for (uint k = begin; k < end; k++) {
        uint x = i < n ? a[i] : 0xffffffffu;
        uint y = j < n ? b[j] : 0xffffffffu;
        merged[k] = min(x, y);
        if (x <= y) i++;
        else j++;
    }
}
