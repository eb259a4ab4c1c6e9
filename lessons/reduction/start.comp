#version 450
// Empties a rung's answer. Zero would be wrong for min
// and max.
#include "operator.glsl"

layout(local_size_x = 1) in;
writeonly buffer Answers { T answers[]; };
uniform uint slot;

void main() {
    answers[slot] = IDENTITY;
}
