void main() {
    if (!gpulab_sched_take_input())
        return;
#if GPULAB_NODE_OUTPUTS
    gpulab_sched_open_outputs();
#endif
    gpulab_node();
    gpulab_sched_check_completion();
    gpulab_sched_report();
}
