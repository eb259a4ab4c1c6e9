#include "runtime/launch_cost.h"

namespace gpulab {

double measureLaunchCost(Device& device, Language language) {
    const bool openCl = language == Language::OpenCl;
    StageSource empty;
    // NVIDIA's OpenCL cannot compile a kernel that is truly empty.
    empty.code.append(openCl
                          ? "kernel void idle(global uint* word) { if (get_global_id(0) > 0) *word = 0; }\n"
                          : "#version 450\nlayout(local_size_x = 1) in; void main() {}\n");
    Diagnostics errors;
    const auto pipeline = device.build(
        {.stages = {empty}, .ptx = ".version 6.4 .target sm_70 .address_size 64 .entry idle() { ret; }"},
        errors);
    if (!pipeline)
        return 0;
    const std::unique_ptr<Memory> word = device.create(wordBuffer(4), "a word");
    const Bindings bindings{.blocks = {{"word", word.get()}}};
    const EntryPoint inPtx{.symbol = "idle"};
    const EntryPoint* entry = openCl                       ? pipeline->entries.data()
                              : language == Language::Cuda ? &inPtx
                                                           : nullptr;
    return medianMs(device, 21, Barrier::Everything, [&] {
        device.dispatch(*pipeline, bindings, {.entry = entry, .groupSize = {1, 1, 1}});
    });
}

} // namespace gpulab
