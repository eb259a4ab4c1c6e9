// The passes take any operator for which order and
// grouping do not matter. OP is the position of the
// Operator choice in its list.
#pragma once
#include "components.glsl"

T custom(T a, T b) {
    // TODO: make the reduction give the length of the
    // data, seen as one long vector: the root of the
    // sum of all the squares.
    return a;
}

T reddest(T a, T b) {
    // TODO: give whichever of the two has more red,
    // with all of its components.
    return max(a, b);
}

T combine(T a, T b) {
#if OP == 0
    return a + b;
#elif OP == 1
    return min(a, b);
#elif OP == 2
    return max(a, b);
#elif OP == 3
    return custom(a, b);
#else
    return reddest(a, b);
#endif
}
