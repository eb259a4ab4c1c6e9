#pragma once

#include "model/launch.h"
#include "model/problem_list.h"

namespace gpulab {

/// Decides which frame is wanted, and with what time, mouse and keys.
class Playback {
public:
    Playback(const LaunchOptions& options, const LessonInfo& lesson, const ProblemList& problems)
        : lesson_(lesson), problems_(problems), startTime_(options.time),
          holding_(options.held), input_{.time = options.time} {}

    /// Moves on to the next frame if that is due, and the worker has finished the last.
    void advance(bool workerIsFree);
    /// Gives the current frame of a still or paused lesson the mouse and keys as they are now.
    void sampleWhileStill();
    /// The `Button`s that are down now. A press that ends between two frames still gets one.
    void setButtons(Buttons buttons);
    /// A held lesson compiles, and runs no kernel until it is released, stepped or reset.
    bool held() const { return holding_; }
    void release() { holding_ = false; }
    void step();
    void reset();

    bool playing() const;
    const FrameInput& input() const { return input_; }
    std::uint64_t resets() const { return resets_; }

    Mouse mouse;
    bool paused = false;
    bool unseen = false;          ///< The window is minimised, so playing waits.
    std::optional<int> lastFrame; ///< Plays by count rather than by the clock, and stops there.

private:
    void nextFrame(double seconds);
    void sampleInput();

    const LessonInfo& lesson_;
    const ProblemList& problems_;
    double startTime_;
    bool holding_;
    FrameInput input_;
    std::uint64_t resets_ = 0;
    Buttons buttons_;
    Buttons tapped_;
    double frameAt_ = 0;
};

} // namespace gpulab
