#version 450
// Next to nothing, so that only starting it takes time.
#include "common.glsl"
layout(local_size_x = GROUP) in;

void main() {
    keep(one);
}
