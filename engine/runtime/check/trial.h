#pragma once

#include "lesson/task.h"
#include "runtime/request.h"
#include "runtime/runtime.h"

namespace gpulab {

/// One side of a check, the learner's or the solution's, run on one input from a fresh start.
class Trial {
public:
    /// Loads the lesson and runs the case's frames. Throws the compilers' errors, or a pass's.
    Trial(Lesson lesson, LoadRequest request, const CaseSpec& input, Devices& devices,
          Simulation* simulation = nullptr);

    /// What one comparison looks at.
    struct Reading {
        Data data;
        bool isTexture = false;
        /// Of an edge whose records are empty or too many to read, in place of the data.
        std::optional<std::size_t> records;
        std::optional<GraphReport::Node> node; ///< For a node's name, in place of the data.
    };
    Reading read(const CompareSpec& compare);
    /// The comparison's stated values, as elements of that type.
    Data stated(const CompareSpec& compare, const Shape& like);

    bool usedVirtualGpu() const { return usedVirtualGpu_; }
    bool usesOpenCl() const { return !info_.openClDevice.empty(); }
    /// Runs the last frame again, and gives the time of a pass, or with "" of the frame. On a model it is
    /// predicted.
    PassTiming timeOnce(const std::string& pass);

private:
    Runtime runtime_;
    LessonInfo info_;
    bool usedVirtualGpu_ = false;
};

} // namespace gpulab
