#version 450
// Rung 2, one level up: a node becomes the sum of all
// that it covers.
#include "tree.glsl"

void main() {
    uint left, right;
    if (!findChildren(left, right))
        return;
    // TODO: the parent takes its right child's place.
    // Make it the sum of both children.
}
