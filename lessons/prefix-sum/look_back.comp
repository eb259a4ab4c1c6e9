#version 450
// Rung 5: look-back in GLSL, which does not promise that
// an earlier group makes progress. So a group waits only
// briefly, and then sums the earlier tile itself.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle : require

const uint GROUP = 1024u, LOADS = 8u;
const uint TILE = GROUP * LOADS * 4u;
const int PATIENCE = 400;
layout(local_size_x = GROUP) in;

readonly buffer Quads { uvec4 quads[]; };
readonly buffer Values { uint values[]; };
writeonly buffer ResultQuads { uvec4 result_quads[]; };
writeonly buffer Result { uint result[]; };
uniform uint count;

// A note is two words, each with half of a sum and the
// kind of sum above. It counts once both kinds agree.
// Notes stand 32 bytes apart, so that they do not queue.
coherent volatile buffer Board { uvec2 board[]; };
const uint NONE = 0u, OWN_TILE = 1u, ALL_SO_FAR = 2u;

shared uint sums[GROUP], before;

void post(uint tile, uint kind, uint sum) {
    board[4u * tile] =
        uvec2(sum & 0xffffu, sum >> 16) | kind << 16;
}

uint sumOf(uvec4 v) {
    return v.x + v.y + v.z + v.w;
}

// By the lanes of one subgroup.
uint sumOfTile(uint tile) {
    uint sum = 0u;
    for (uint i = gl_SubgroupInvocationID; i < TILE / 4u;
         i += gl_SubgroupSize)
        sum += sumOf(quads[tile * TILE / 4u + i]);
    return subgroupAdd(sum);
}

// The sum of all earlier tiles. Each lane reads one
// tile's note.
uint lookBack(uint tile) {
    uint lane = gl_SubgroupInvocationID;
    uint total = 0u;
    for (int nearest = int(tile) - 1;;
         nearest -= int(gl_SubgroupSize)) {
        int other = nearest - int(lane);
        uint kind = other < 0 ? ALL_SO_FAR : NONE;
        uint sum = 0u;
        for (int i = 0; i < PATIENCE
             && subgroupAny(kind == NONE); i++)
            if (kind == NONE) {
                uvec2 note = board[4 * other]; // gpulab: race
                kind = note.x >> 16 == note.y >> 16
                    ? note.x >> 16 : NONE;
                sum = note.x & 0xffffu | note.y << 16;
            }
        while (subgroupAny(kind == NONE)) {
            uint late = subgroupBallotFindLSB(
                subgroupBallot(kind == NONE));
            uint own = sumOfTile(nearest - late);
            if (lane == late) {
                sum = own;
                kind = OWN_TILE;
            }
        }

        // The nearest complete sum covers all the tiles
        // behind it.
        bool done = subgroupAny(kind == ALL_SO_FAR);
        uint last = subgroupBallotFindLSB(
            subgroupBallot(kind == ALL_SO_FAR));
        total += subgroupAdd(!done || lane <= last ? sum : 0u);
        if (done)
            return total;
    }
}

// This thread's quad in the tile's first row.
uint firstQuad(uint tile) {
    return tile * TILE / 4u + gl_SubgroupInvocationID
        + gl_SubgroupID * gl_SubgroupSize * LOADS;
}

void load(uint tile, out uvec4 rows[LOADS]) {
    uint first = firstQuad(tile);
    if ((tile + 1u) * TILE <= count)
        for (uint r = 0u; r < LOADS; r++)
            rows[r] = quads[first + r * gl_SubgroupSize];
    else
        for (uint r = 0u; r < LOADS; r++) {
            uint i = 4u * (first + r * gl_SubgroupSize);
            rows[r] = uvec4(i < count ? values[i] : 0u,
                i + 1u < count ? values[i + 1u] : 0u,
                i + 2u < count ? values[i + 2u] : 0u,
                i + 3u < count ? values[i + 3u] : 0u);
        }
}

void scanTile(uint tile, uvec4 rows[LOADS]) {
    uint lane = gl_SubgroupInvocationID;
    uint mine = 0u;
    for (uint r = 0u; r < LOADS; r++)
        mine += sumOf(rows[r]);
    mine = subgroupAdd(mine);
    if (lane == 0u)
        sums[gl_SubgroupID] = mine;
    barrier();

    uint carry = 0u, total = 0u;
    for (uint s = lane; s < gl_NumSubgroups;
         s += gl_SubgroupSize) {
        total += sums[s];
        carry += s < gl_SubgroupID ? sums[s] : 0u;
    }
    carry = subgroupAdd(carry);
    if (gl_SubgroupID == 0u) {
        total = subgroupAdd(total);
        if (lane == 0u)
            post(tile, OWN_TILE, total);
        uint earlier = lookBack(tile);
        if (lane == 0u) {
            post(tile, ALL_SO_FAR, earlier + total);
            before = earlier;
        }
    }

    // The other subgroups need not wait to do this.
    for (uint r = 0u; r < LOADS; r++) {
        uvec4 v = rows[r];
        uint through = carry + subgroupInclusiveAdd(sumOf(v));
        rows[r] = through - sumOf(v)
            + uvec4(0u, v.x, v.x + v.y, v.x + v.y + v.z);
        carry = subgroupShuffle(through,
                                gl_SubgroupSize - 1u);
    }
    barrier();

    uint offset = before;
    uint first = firstQuad(tile);
    if ((tile + 1u) * TILE <= count)
        for (uint r = 0u; r < LOADS; r++)
            result_quads[first + r * gl_SubgroupSize] =
                rows[r] + offset;
    else
        for (uint r = 0u; r < LOADS; r++) {
            uint i = 4u * (first + r * gl_SubgroupSize);
            uvec4 v = rows[r] + offset;
            if (i < count) result[i] = v.x;
            if (i + 1u < count) result[i + 1u] = v.y;
            if (i + 2u < count) result[i + 2u] = v.z;
            if (i + 3u < count) result[i + 3u] = v.w;
        }
}

void main() {
    for (uint tile = gl_WorkGroupID.x; tile * TILE < count;
         tile += gl_NumWorkGroups.x) {
        uvec4 rows[LOADS];
        load(tile, rows);
        scanTile(tile, rows);
    }
}
