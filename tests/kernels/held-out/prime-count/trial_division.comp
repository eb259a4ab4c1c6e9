// Counts primes by dividing each number by the odd numbers up to its root.
#version 450
layout(local_size_x = 256) in;
buffer Found { uint found; };
uniform int limit;

bool isPrime(int n) {
    if (n < 2) return false;
    if (n % 2 == 0) return n == 2;
    for (int d = 3; d * d <= n; d += 2) {
        if (n % d == 0) return false;
    }
    return true;
}

void main() {
    int n = int(gl_GlobalInvocationID.x);
    if (n < limit && isPrime(n)) atomicAdd(found, 1u);
}
