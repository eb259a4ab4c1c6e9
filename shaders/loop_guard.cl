// The loop guard for OpenCL C. gpulab adds this to programs that have loops; see docs/architecture.md.
typedef struct {
    volatile __global uint* gpulab_words; // as in GuardMemory
    uint gpulab_number;
    uint gpulab_steps;
    uint gpulab_culprit;
    int gpulab_stopped;
    ulong gpulab_deadline;
    uint gpulab_starts[GPULAB_LOOPS + 1];
} gpulab_State;

// Once one thread has been stopped, those that start later skip their loops.
#define GPULAB_BEGIN                                                                   \
    gpulab_State gpulab_own = {gpulab_memory, gpulab_pass, 0, 0, gpulab_memory[1] != 0}; \
    gpulab_State* gpulab_state = &gpulab_own;

__attribute__((always_inline)) int gpulab_enter(gpulab_State* gpulab_s, uint gpulab_loop) {
    gpulab_s->gpulab_starts[gpulab_loop] = gpulab_s->gpulab_steps;
    return 0;
}

__attribute__((always_inline)) int gpulab_time_is_up(gpulab_State* gpulab_s) {
#if defined(GPULAB_OPENCL_NVIDIA)
    if ((gpulab_s->gpulab_steps & 4095) != 0)
        return 0;
    ulong gpulab_now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(gpulab_now));
    if (gpulab_s->gpulab_deadline == 0)
        gpulab_s->gpulab_deadline = gpulab_now + gpulab_s->gpulab_words[5] * 1000000ul;
    return gpulab_now > gpulab_s->gpulab_deadline || gpulab_s->gpulab_words[1] != 0;
#elif defined(GPULAB_OPENCL_GPU)
    // No clock, and no way to see the host: take 4,096 steps for a millisecond.
    return (gpulab_s->gpulab_steps & 4095) == 0 &&
           gpulab_s->gpulab_steps >> 12 >= min(gpulab_s->gpulab_words[5], 0xfffffu);
#else
    // A CPU runs threads in turn, so a kernel may be slow without any one thread being long.
    if ((gpulab_s->gpulab_steps & 65535) != 0)
        return 0;
    // The host's clock starts here, and so leaves out the compiling at a kernel's first launch.
    if (gpulab_s->gpulab_words[4] == 0)
        gpulab_s->gpulab_words[4] = 1;
    return gpulab_s->gpulab_words[0] != 0;
#endif
}

// The loop to blame is the one whose current run holds most of the thread's steps.
__attribute__((always_inline)) int gpulab_check(gpulab_State* gpulab_s, int gpulab_go_on, uint gpulab_loop) {
    if (gpulab_s->gpulab_stopped)
        return 0;
    uint gpulab_start = gpulab_s->gpulab_starts[gpulab_loop];
    if (++gpulab_s->gpulab_steps - gpulab_start > gpulab_start)
        gpulab_s->gpulab_culprit = gpulab_loop;
    if (gpulab_time_is_up(gpulab_s)) {
        gpulab_s->gpulab_stopped = 1;
        if (gpulab_s->gpulab_words[1] == 0) {
            gpulab_s->gpulab_words[2] = gpulab_s->gpulab_number;
            gpulab_s->gpulab_words[1] = 0x10000 | gpulab_s->gpulab_culprit;
        }
    }
    return gpulab_go_on;
}

#define gpulab_thread_check gpulab_check

// For loops that hold a barrier. PoCL splits a kernel at its barriers, and its compiler crashes if the
// optimiser has first woven the guard's branches into such a loop.
#ifdef GPULAB_OPENCL_GPU
#define gpulab_group_check gpulab_check
#else
__attribute__((noinline)) int gpulab_group_check(gpulab_State* gpulab_s, int gpulab_go_on, uint gpulab_loop) {
    return gpulab_check(gpulab_s, gpulab_go_on, gpulab_loop);
}
#endif
