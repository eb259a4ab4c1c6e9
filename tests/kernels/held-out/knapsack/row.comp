// Fills the knapsack table's row for one more item.
#version 450
layout(local_size_x = 128) in;
readonly buffer Weights { int weights[]; };
readonly buffer Profits { int profits[]; };
buffer Table { int table[]; };
uniform int capacity, iteration;

void main() {
    int room = int(gl_GlobalInvocationID.x);
    if (room >= capacity) return;
    int above = iteration * capacity + room;
    int best = table[above];
    if (weights[iteration] <= room) {
        best = max(best, table[above - weights[iteration]] + profits[iteration]);
    }
    table[above + capacity] = best;
}
