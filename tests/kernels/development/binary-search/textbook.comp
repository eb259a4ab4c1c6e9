// Finds each query in a sorted array, or gives -1.
#version 450
layout(local_size_x = 256) in;
readonly buffer Sorted { uint sorted[]; };
readonly buffer Queries { uint queries[]; };
writeonly buffer Found { int found[]; };
uniform int n;

int search(uint wanted) {
    int low = 0;
    int high = n - 1;
    while (low <= high) {
        int mid = (low + high) / 2;
        if (sorted[mid] == wanted) return mid;
        else if (sorted[mid] < wanted) low = mid + 1;
        else high = mid - 1;
    }
    return -1;
}

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < n) found[i] = search(queries[i]);
}
