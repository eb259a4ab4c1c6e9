#version 450
// Step 2: each group scans 256 values, and hands on
// their total. The totals are scanned in their turn,
// and so are theirs: enough for 256^3 stars.
const uint GROUP = 256u;
layout(local_size_x = GROUP) in;

readonly buffer Values { uint values[]; };
writeonly buffer Before { uint before[]; };
writeonly buffer Totals { uint totals[]; };
uniform uint count;

shared uint sums[GROUP];

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint me = gl_LocalInvocationID.x;
    uint mine = i < count ? values[i] : 0u;

    uint sum = mine;
    for (uint gap = 1u; gap < GROUP; gap *= 2u) {
        sums[me] = sum;
        barrier();
        if (me >= gap)
            sum += sums[me - gap];
        barrier();
    }

    if (i < count)
        before[i] = sum - mine;
    if (me == GROUP - 1u)
        totals[gl_WorkGroupID.x] = sum;
}
