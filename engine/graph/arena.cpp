#include "graph/arena.h"

#include "base/text.h"
#include "compiler/hlsl/node_info.h"

#include <cstddef>

namespace gpulab::graph::arena {

std::string glslConstants() {
    std::string text;
    const auto define = [&](std::string_view name, auto value) {
        text += fmt::format("#define GPULAB_{} {}u\n", name, static_cast<Word>(value));
    };
    const auto member = [&](std::string_view name, std::size_t offset) {
        define(name, offset / sizeof(Word));
    };
    define("BLOCK", block);
    define("MOST_GROUPS", mostGroups);
    // `#if` compares these, and takes no suffix.
    text += fmt::format("#define GPULAB_LAUNCH_BROADCASTING {}\n#define GPULAB_LAUNCH_COALESCING {}\n"
                        "#define GPULAB_LAUNCH_THREAD {}\n",
                        static_cast<int>(hlsl::Launch::Broadcasting),
                        static_cast<int>(hlsl::Launch::Coalescing), static_cast<int>(hlsl::Launch::Thread));

    define("FAULT", faultAddress);
    define("FAULT_OVER_BUDGET", FaultKind::OverBudget);
    define("FAULT_NO_TARGET", FaultKind::NoTarget);
    define("FAULT_TOO_DEEP", FaultKind::TooDeep);
    define("FAULT_NOT_COMPLETE", FaultKind::NotComplete);
    define("FAULT_COMPLETE_TWICE", FaultKind::CompleteTwice);
    define("FAULT_NULL_RECORDS", FaultKind::NullRecords);
    define("FAULT_OUTPUT_RANGE", FaultKind::OutputRange);
    define("FAULT_INPUT_RANGE", FaultKind::InputRange);
    define("FAULT_SHARING_TWICE", FaultKind::SharingTwice);
    define("FAULT_COUNT_WRAPS", FaultKind::CountWraps);
    define("FAULT_GRID_TOO_LARGE", FaultKind::GridTooLarge);
    define("FAULT_TOO_MUCH_WORK", FaultKind::TooMuchWork);

    member("PLAN_RECORDS", offsetof(Plan, records));
    member("PLAN_GROUPS", offsetof(Plan, groups));
    member("PLAN_SHUFFLE", offsetof(Plan, shuffle));
    member("PLAN_BLOCKS_DONE", offsetof(Plan, blocksDone));

    static_assert(sizeof(QueueFacts) == sizeof(ArrayFacts));
    define("QUEUE_WORDS", wordsOf<QueueFacts>);
    member("QUEUE_COUNTER", offsetof(QueueFacts, counter));
    member("QUEUE_BASE", offsetof(QueueFacts, base));
    member("QUEUE_CAPACITY", offsetof(QueueFacts, capacity));
    member("QUEUE_ELEMENT", offsetof(QueueFacts, element));
    member("ARRAY_QUEUES", offsetof(ArrayFacts, queues));
    member("ARRAY_COUNT", offsetof(ArrayFacts, count));

    define("STEP_WORDS", wordsOf<StepFacts>);
    member("STEP_NUMBER", offsetof(StepFacts, number));
    member("STEP_PLAN", offsetof(StepFacts, plan));
    member("STEP_QUEUES", offsetof(StepFacts, queues));
    member("STEP_QUEUE_COUNT", offsetof(StepFacts, queueCount));
    member("STEP_FIRST_BASE", offsetof(StepFacts, firstBase));
    member("STEP_RECORD_WORDS", offsetof(StepFacts, recordWords));
    member("STEP_OUTPUTS", offsetof(StepFacts, outputs));
    member("STEP_RECURSION_LEFT", offsetof(StepFacts, recursionLeft));
    member("STEP_ORDER", offsetof(StepFacts, order));
    member("STEP_STARTS", offsetof(StepFacts, starts));
    member("STEP_BLOCK_STARTS", offsetof(StepFacts, blockStarts));
    member("STEP_FINISHED", offsetof(StepFacts, finished));
    member("STEP_LONE_COUNTER", offsetof(StepFacts, loneCounter));
    member("STEP_LAUNCH", offsetof(StepFacts, launch));
    member("STEP_BATCH", offsetof(StepFacts, batch));
    member("STEP_GRID", offsetof(StepFacts, grid));
    member("STEP_GRID_FIELD", offsetof(StepFacts, gridField));
    return text;
}

} // namespace gpulab::graph::arena
