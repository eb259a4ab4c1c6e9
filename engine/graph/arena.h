#pragma once

#include <array>
#include <cstdint>
#include <string>

/// The scheduler's one buffer, as the host and shaders/graph both see it. Addresses count 32-bit words.
/// It holds, in this order: scratch for records that go nowhere; the results of a run (the fault, a Plan per
/// step, a counter per queue); the table (StepFacts and QueueFacts); and then the queues and the planner's
/// lists.
namespace gpulab::graph::arena {

using Word = std::uint32_t;

/// An input of at most this many records is sorted. Larger ones are measured in blocks of this size.
constexpr Word block = 1024;
constexpr Word mostGroups = 0x7fffffff;
constexpr Word scratchWords = 8192;
/// Counters lie a cache line apart, so that atomics on different queues do not wait for each other.
constexpr Word lineWords = 32;

template <class T>
constexpr Word wordsOf = sizeof(T) / 4;

enum class FaultKind : Word {
    None,
    OverBudget,    ///< Site, output, records.
    NoTarget,      ///< Site, output, element.
    TooDeep,       ///< Site, output, element.
    NotComplete,   ///< Site.
    CompleteTwice, ///< Site.
    NullRecords,   ///< Site.
    OutputRange,   ///< Site, index, count.
    InputRange,    ///< Site, index, count.
    SharingTwice,  ///< Site.
    CountWraps,    ///< Site.
    GridTooLarge,  ///< The record's address, its grid.
    TooMuchWork,
};

/// The first mistake of a run.
struct FaultRecord {
    FaultKind kind = FaultKind::None;
    Word stepsBegun = 0; ///< Its step, plus 1.
    std::array<Word, 4> numbers{};
};
constexpr Word faultAddress = scratchWords;

/// What the planner decides for a step.
struct Plan {
    std::array<Word, 3> dispatch{};
    Word records = 0;
    Word groups = 0;
    Word shuffle = 0;
    Word blocksDone = 0;
};

/// A queue's records start at `base`. Two words of key for each of its first slots run down from there.
struct QueueFacts {
    Word counter = 0; ///< 0 if the target is missing; `base` is then 1 if recursion has run out.
    Word base = 0;
    Word capacity = 0;
    Word element = 0;
};

/// Stands in the place of an output array's QueueFacts.
struct ArrayFacts {
    Word queues = 0; ///< Sorted by element.
    Word count = 0;
    std::array<Word, 2> unused{};
};

/// An address of 0 means that the step needs no such list.
struct StepFacts {
    Word number = 0;
    Word plan = 0;
    Word queues = 0; ///< The QueueFacts of its input.
    Word queueCount = 0;
    Word firstBase = 0;
    Word recordWords = 0;
    Word outputs = 0;
    Word recursionLeft = 0;
    Word order = 0;       ///< The addresses of a small input's records.
    Word starts = 0;      ///< For each record, its first group within its block.
    Word blockStarts = 0; ///< For each block, its first group.
    Word finished = 0;    ///< For each record, the groups that have finished sharing it.
    /// A level that is one step with room for one record has a fixed plan, and needs no planner. The node
    /// looks at this counter itself.
    Word loneCounter = 0;
    Word launch = 0;
    Word batch = 0;
    std::array<Word, 3> grid{};
    std::array<Word, 3> gridField{}; ///< Byte offset, components, bytes per component.
};

/// All of this as GLSL macros.
std::string glslConstants();

} // namespace gpulab::graph::arena
