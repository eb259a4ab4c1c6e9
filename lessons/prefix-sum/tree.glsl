// Rung 2 keeps a binary tree in the array itself. A
// node covers a run of elements and lives in the last
// one, as its right child does.
#pragma once
layout(local_size_x = 512) in;

buffer Tree { uint tree[]; };
uniform uint count;
uniform uint stride; // how many elements each child covers

// Where this thread's node has its children. The end of
// the array may cut the right one short; if nothing is
// left of it, there is no work.
bool findChildren(out uint left, out uint right) {
    // Spare threads of the last group could overflow
    // what follows.
    uint node = min(gl_GlobalInvocationID.x, count / stride);
    left = (2u * node + 1u) * stride - 1u;
    right = min(left + stride, count - 1u);
    return left < right;
}
