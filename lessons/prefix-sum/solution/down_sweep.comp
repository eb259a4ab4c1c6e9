#version 450
// Rung 2, one level down: a node becomes the sum of all
// before it.
#include "tree.glsl"

void main() {
    uint left, right;
    if (!findChildren(left, right))
        return;
    uint beforeParent = tree[right];
    uint insideLeft = tree[left]; // from the up-sweep
    tree[left] = beforeParent;
    tree[right] = beforeParent + insideLeft;
}
