// The loop guard. gpulab adds this to kernels that have loops; see docs/architecture.md.
layout(std430) coherent volatile buffer gpulab_Guard {
    highp uint gpulab_stop;
    highp uint gpulab_report;
    highp uint gpulab_reporter;
    highp uint gpulab_two;
    highp uint gpulab_looping;
};
uniform highp uint gpulab_pass;

highp uint gpulab_steps = 0u;
highp uint gpulab_culprit = 0u;
bool gpulab_stopped = false;

bool gpulab_enter(out highp uint gpulab_start) {
    gpulab_start = gpulab_steps;
    return false;
}

// The loop to blame is the one whose current run holds most of the thread's steps.
void gpulab_count(highp uint gpulab_start, highp uint gpulab_loop) {
    gpulab_steps++;
    gpulab_culprit = gpulab_steps - gpulab_start > gpulab_start ? gpulab_loop : gpulab_culprit;
}

bool gpulab_time_is_up() {
#if GPULAB_GUARD_ON_CPU && !GPULAB_CAPPED_LOOPS
    // The host's clock starts here, and so leaves out the compiling at a kernel's first dispatch. A thread
    // that has not yet looped only follows those that were stopped. A plain read could be made once for all.
    if (gpulab_steps == 0u)
        return gpulab_report != 0u;
    gpulab_looping = 1u;
    return atomicOr(gpulab_stop, 0u) != 0u;
#else
    return gpulab_stop != 0u;
#endif
}

#if GPULAB_GUARD_BARRIERS
shared bool gpulab_group_verdict;
bool gpulab_group_stopped = false;
highp uint gpulab_group_steps = 0u;

// One thread reads the flag for all, so that no thread leaves the others waiting at a barrier.
void gpulab_group_poll() {
    barrier();
    if (gl_LocalInvocationIndex == 0u)
        gpulab_group_verdict = gpulab_time_is_up();
    barrier();
    gpulab_group_stopped = gpulab_group_verdict;
    gpulab_stopped = gpulab_stopped || gpulab_group_stopped;
}
#endif

// A CPU runs threads in turn, so the first that is stopped tells later ones to skip their loops. On a GPU the
// flag lies in host memory, which is slow to read, so only long loops look at it.
void gpulab_begin() {
#if GPULAB_GUARD_ON_CPU && GPULAB_GUARD_BARRIERS
    gpulab_group_poll();
#elif GPULAB_GUARD_ON_CPU
    gpulab_stopped = gpulab_time_is_up();
#endif
}

#if GPULAB_CAPPED_LOOPS
// Here every loop ends by itself.

void gpulab_stop_if_idle() {
    if (atomicOr(gpulab_two, 0u) == 0u)
        gpulab_stopped = true;
}

// Derivatives need a helper lane's results, so it may use up half of the cap before it is stopped.
bool gpulab_helper = false;

bool gpulab_thread_check(bool gpulab_condition, highp uint gpulab_start, highp uint gpulab_loop) {
    gpulab_count(gpulab_start, gpulab_loop);
    return gpulab_condition && !gpulab_stopped && !(gpulab_helper && gpulab_steps > 32768u);
}
#define gpulab_group_check gpulab_thread_check

// Once the cap is reached, any further loop runs just once.
void gpulab_end() {
    highp uint gpulab_turns = 0u;
    for (highp uint gpulab_wanted = gpulab_two; gpulab_turns < gpulab_wanted;)
        gpulab_turns++;
    if (gpulab_turns < 2u) {
        atomicMax(gpulab_report, min(gpulab_steps, 0xffffu) << 16 | gpulab_culprit);
        gpulab_reporter = gpulab_pass;
        gpulab_stop = 1u;
    }
}

#else

// In this form a short loop is still unrolled. Mesa 26 needs that: it gets gl_in[i] wrong for a variable i.
bool gpulab_thread_check(bool gpulab_condition, highp uint gpulab_start, highp uint gpulab_loop) {
    if (!gpulab_stopped) {
        gpulab_count(gpulab_start, gpulab_loop);
        if ((gpulab_steps & 4095u) == 0u)
            gpulab_stopped = gpulab_time_is_up();
    }
    return gpulab_condition && !gpulab_stopped;
}

#if GPULAB_GUARD_BARRIERS
bool gpulab_group_check(bool gpulab_condition, highp uint gpulab_start, highp uint gpulab_loop) {
    if (gpulab_group_stopped)
        return false;
    if (!gpulab_stopped)
        gpulab_count(gpulab_start, gpulab_loop);
    if ((++gpulab_group_steps & 1023u) == 0u)
        gpulab_group_poll();
    return gpulab_condition;
}
#else
#define gpulab_group_check gpulab_thread_check
#endif

void gpulab_end() {
    // Not one condition with &&: a compiler may then read the slow host memory in every thread.
    if (!gpulab_stopped)
        return;
    if (gpulab_report == 0u) {
        gpulab_reporter = gpulab_pass;
        gpulab_report = 0x10000u | gpulab_culprit;
    }
}

#endif

bool gpulab_leave() {
    gpulab_end();
    return false;
}
