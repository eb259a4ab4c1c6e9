// Which tiles pass: one comparison of a stamp, or two
// joined.
#define EQUAL 0
#define GREATER 1
#define LESS 2
#define AT_LEAST 3
#define AT_MOST 4

#define ALONE 0
#define AND 1
#define OR 2

// GrowCut asks for the tiles whose stamp equals the
// clock.
#ifndef COMPARE
#define COMPARE EQUAL
#define JOIN ALONE
#define COMPARE2 EQUAL
#endif

readonly buffer First { uint first[]; };
readonly buffer Second { uint second[]; };
readonly buffer Operands { uint operands[]; };

bool holds(int comparison, uint stamp, uint operand) {
    switch (comparison) {
    case GREATER: return stamp > operand;
    case LESS: return stamp < operand;
    case AT_LEAST: return stamp >= operand;
    case AT_MOST: return stamp <= operand;
    }
    return stamp == operand;
}

// Takes a tile's stamps from first and from second.
bool passes(uint a, uint b) {
    bool one = holds(COMPARE, a, operands[0]);
    if (JOIN == ALONE)
        return one;
    bool two = holds(COMPARE2, b, operands[1]);
    return JOIN == AND ? one && two : one || two;
}

bool tilePasses(uint tile) {
    return passes(first[tile],
                  JOIN == ALONE ? 0u : second[tile]);
}
