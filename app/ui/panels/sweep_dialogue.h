#pragma once

#include "model/lesson_session.h"
#include "ui/shell.h"
#include "worker/sweep.h"

namespace gpulab {

/// Times the lesson over a range of one param, or two, and plots the result.
class SweepDialogue {
public:
    void open(LessonSession& session);
    bool isOpen() const { return open_; }
    /// True if there is something new to draw.
    bool poll() { return sweep_ && sweep_->poll(0); }
    void draw(Shell& shell, LessonSession& session);

    static bool canSweep(const Param& param) { return param.value.size() == 1; }

private:
    void choose(const Param& param);
    void drawChoices(const Theme& theme, const LessonSession& session);
    void drawPlot(const Theme& theme, Box box) const;
    void drawHeatMap(const Theme& theme, Box box) const;
    void start(const LessonSession& session);
    std::string verdict() const;

    bool open_ = false;
    bool wasPaused_ = false;
    std::string param_;
    std::string values_;
    std::string secondParam_; ///< Empty for none.
    std::string secondValues_;
    std::string pass_; ///< Empty for the whole frame.
    std::string problem_;
    std::optional<Sweep> sweep_;
};

} // namespace gpulab
