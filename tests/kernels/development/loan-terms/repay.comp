// Steps each loan through its term; one loan in 32 runs fifty times as long as the rest.
#version 450
layout(local_size_x = 64) in;
readonly buffer Rates { float rates[]; };
writeonly buffer Balances { float balances[]; };
uniform uint n;

void main() {
    uint loan = gl_GlobalInvocationID.x;
    if (loan >= n) return;
#if LONG_ONES_FIRST
    bool lengthy = loan < n / 32u;
#else
    bool lengthy = loan % 32u == 5u;
#endif
    float rate = rates[loan];
    float owed = 1000.0;
    int weeks = lengthy ? 1500 : 30;
    while (weeks-- > 0) {
        owed += owed * rate;
        owed -= max(0.002 * owed, 0.25);
    }
    balances[loan] = owed;
}
