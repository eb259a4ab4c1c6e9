// The passes take any operator for which order and
// grouping do not matter. OP is the position of the
// Operator choice in its list.
#pragma once
#include "components.glsl"

T custom(T a, T b) {
    // Two lengths at right angles make a third.
    return sqrt(a * a + b * b);
}

T reddest(T a, T b) {
    return a.r >= b.r ? a : b;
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
