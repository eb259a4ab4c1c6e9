// The type and the operator, as in operator.glsl, and a
// group's total.
#pragma once

#define TYPE_UINT 0
#define TYPE_INT 1
#define TYPE_FLOAT 2

#define OP_ADD 0
#define OP_MIN 1
#define OP_MAX 2

#if TYPE == TYPE_FLOAT
#define T float
#define T4 float4
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#elif TYPE == TYPE_INT && OP != OP_ADD
#define T int
#define T4 int4
#define LOWEST INT_MIN
#define HIGHEST INT_MAX
#else
// Also for sums of int: the bits are the same, and only
// uint may wrap.
#define T uint
#define T4 uint4
#define LOWEST 0
#define HIGHEST UINT_MAX
#endif

#if OP == OP_ADD
#define IDENTITY ((T)0)
#define combine(a, b) ((a) + (b))
#elif OP == OP_MIN
#define IDENTITY ((T)HIGHEST)
#define combine min
#else
#define IDENTITY ((T)LOWEST)
#define combine max
#endif

#ifdef GPULAB_OPENCL_NVIDIA

#define GROUP 1024

// OpenCL C 1.2 has no subgroups, but NVIDIA's assembly
// language does.
T subgroupTotal(T value) {
    #pragma unroll
    for (int stride = 16; stride > 0; stride /= 2) {
        union { T value; uint bits; } other = {value};
        __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;"
                         : "+r"(other.bits) : "r"(stride));
        value = combine(value, other.value);
    }
    return value;
}

// Only thread 0 gets the total.
T groupTotal(T value, local T* tree) {
    uint me = get_local_id(0);
    value = subgroupTotal(value);
    if (me % 32 == 0)
        tree[me / 32] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return me < 32 ? subgroupTotal(tree[me]) : IDENTITY;
}

// Other groups see what came before this ahead of what
// comes after.
void deviceFence(void) {
    __asm__ volatile("membar.gl;" ::: "memory");
}

#else

#define GROUP 256

T groupTotal(T value, local T* tree) {
    uint me = get_local_id(0);
    tree[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
        if (me < stride)
            tree[me] = combine(tree[me], tree[me + stride]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return tree[0];
}

void deviceFence(void) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}

#endif
