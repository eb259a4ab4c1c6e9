// printf and assert. gpulab adds this to kernels that call them; engine/compiler/instrument/print_code.h has the layout.
// Even local names have the prefix, because the user's macros are already defined here.
layout(std430) buffer gpulab_Print {
    highp uint gpulab_print_words[];
};
uniform highp uint gpulab_print_dispatch;
uniform highp ivec2 gpulab_print_pixel;

struct gpulab_Value {
    highp uint gpulab_type;
    bool gpulab_wide;
    highp uvec4 gpulab_low;
    highp uvec4 gpulab_high;
};

struct gpulab_Who {
    highp uvec3 gpulab_group;
    highp uvec3 gpulab_thread;
    highp uint gpulab_number;
    bool gpulab_real; // Not a helper lane.
    bool gpulab_picked;
};
// It comes last, when the group size is known.
gpulab_Who gpulab_print_who();

highp uint gpulab_print_ticket = 0u;

// Adds one to a count of two words, and gives the low word as it was.
highp uint gpulab_print_count(highp uint gpulab_at) {
    highp uint gpulab_before = atomicAdd(gpulab_print_words[gpulab_at], 1u);
    if (gpulab_before == 0xffffffffu)
        atomicAdd(gpulab_print_words[gpulab_at + 1u], 1u);
    return gpulab_before;
}

// This and the next give where the call's record goes, or 0 if it gets none.
highp uint gpulab_print_room(highp uint gpulab_place) {
    if (!gpulab_print_who().gpulab_picked)
        return 0u;
    highp uint gpulab_slot = gpulab_print_count(0u);
    if (gpulab_slot >= GPULAB_PRINT_RECORDS)
        return 0u;
    if (gpulab_print_ticket == 0u)
        gpulab_print_ticket = gpulab_slot + 1u;
    return GPULAB_PRINT_START + gpulab_slot * GPULAB_PRINT_STRIDE;
}

highp uint gpulab_fail_room(highp uint gpulab_place) {
    gpulab_Who gpulab_who = gpulab_print_who();
    if (!gpulab_who.gpulab_real)
        return 0u;
    highp uint gpulab_tally = 4u + 3u * min(gpulab_place, GPULAB_PRINT_LAST_PLACE);
    gpulab_print_count(gpulab_tally);
    highp uint gpulab_rank = max(~gpulab_who.gpulab_number, 1u);
    if (atomicMax(gpulab_print_words[gpulab_tally + 2u], gpulab_rank) >= gpulab_rank)
        return 0u;
    highp uint gpulab_slot = atomicAdd(gpulab_print_words[2], 1u);
    return gpulab_slot < GPULAB_FAIL_RECORDS ? GPULAB_FAIL_START + gpulab_slot * GPULAB_PRINT_STRIDE : 0u;
}

void gpulab_print_word(inout highp uint gpulab_at, highp uint gpulab_word) {
    gpulab_print_words[gpulab_at] = gpulab_word;
    gpulab_at++;
}

// Every store of every call adds much to llvmpipe's compile time, so there are as few as can be.
void gpulab_print_head(inout highp uint gpulab_at, highp uvec3 gpulab_call) {
    gpulab_Who gpulab_who = gpulab_print_who();
    highp uvec3 gpulab_thread = gpulab_who.gpulab_thread << uvec3(0u, 11u, 22u);
    gpulab_print_word(gpulab_at, gpulab_print_dispatch);
    gpulab_print_word(gpulab_at, gpulab_who.gpulab_group.x);
    gpulab_print_word(gpulab_at, gpulab_who.gpulab_group.y);
    gpulab_print_word(gpulab_at, gpulab_who.gpulab_group.z);
    gpulab_print_word(gpulab_at, gpulab_thread.x | gpulab_thread.y | gpulab_thread.z);
    gpulab_print_word(gpulab_at, gpulab_print_ticket);
    gpulab_print_word(gpulab_at, gpulab_call.x);
    gpulab_print_word(gpulab_at, gpulab_call.z);
    gpulab_print_word(gpulab_at, gpulab_call.y);
}

void gpulab_print_component(inout highp uint gpulab_at, gpulab_Value gpulab_given, highp uint gpulab_i) {
    if (gpulab_i <= (gpulab_given.gpulab_type & 3u)) {
        gpulab_print_words[gpulab_at] = gpulab_given.gpulab_low[gpulab_i];
        if (gpulab_given.gpulab_wide)
            gpulab_print_words[gpulab_at + 1u] = gpulab_given.gpulab_high[gpulab_i];
    }
    gpulab_at += 2u;
}

void gpulab_print_value(inout highp uint gpulab_at, gpulab_Value gpulab_given) {
    gpulab_print_word(gpulab_at, gpulab_given.gpulab_type);
    gpulab_print_component(gpulab_at, gpulab_given, 0u);
    gpulab_print_component(gpulab_at, gpulab_given, 1u);
    gpulab_print_component(gpulab_at, gpulab_given, 2u);
    gpulab_print_component(gpulab_at, gpulab_given, 3u);
}
