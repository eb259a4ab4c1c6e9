// What the rungs below the tuned one have in common.
#pragma once
#include "operator.glsl"

readonly buffer Values { T values[]; };
uniform uint count;
uniform uint slot; // this rung's element of `answers`

// The last group reaches past the end of the data.
T load(uint i) {
    return i < count ? values[i] : IDENTITY;
}

#if TYPE != TYPE_FLOAT

buffer Answers { T answers[]; };

// Combines a value into the answer. Any number of
// threads may call it.
void submit(T value) {
    atomicCombine(answers[slot], value);
}

#else

// Core GLSL has no atomics on floats, but it can
// exchange their bits.
struct Float { uint bits; };
buffer Answers { Float answers[]; };

float exchange(float value) {
    uint bits = floatBitsToUint(value);
    return uintBitsToFloat(
        atomicExchange(answers[slot].bits, bits));
}

// Takes the answer out, adds to it and puts it back. If
// another thread put something there meanwhile, that is
// now ours to deliver.
void submit(float value) {
    do {
        float taken = exchange(IDENTITY);
        value = exchange(combine(value, taken));
    } while (floatBitsToUint(value) !=
             floatBitsToUint(IDENTITY));
}

#endif
