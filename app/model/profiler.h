#pragma once

#include "model/background_job.h"
#include "model/lesson_session.h"

namespace gpulab {

/// Keeps a lesson's prediction up to date and, on a GPU, its times at full size. It chooses which times lead.
class Profiler {
public:
    enum class Lead {
        Live,     ///< Of the frame that the views show.
        FullSize, ///< Measured.
        Prediction
    };

    Profiler(const LessonSession& session, sim::Card first) : card(std::move(first)), session_(session) {}

    /// True if there is something new to draw.
    bool poll();
    bool busy() const {
        return predicting_.running() || measuring_.running() || asked_ != wanted() || isMeasurementDue_;
    }

    Lead lead() const;
    const TimingHistory& history() const;
    /// The leading times, with their device and peaks. Nothing before the first.
    std::optional<Benchmark> benchmark() const;
    /// Null if there is none.
    const Timings* prediction() const { return predicted_.shown() ? &*predicted_.shown() : nullptr; }
    bool usesFullSize() const { return atFullSize && !session_.lesson().fullSize.empty(); }
    /// Whether the document still has the text that was predicted.
    bool isCurrent(const Document& document) const;
    /// Why the latest prediction, or measurement at full size, came to nothing. Else empty.
    const std::string& failure() const { return failure_; }

    sim::Card card;
    bool atFullSize = true;

private:
    struct Question {
        std::uint64_t loads = 0; ///< 0 if nothing can run.
        sim::Card card;
        bool fullSize = false;
        bool onGpu = false;
        GraphControls graph;
        bool operator==(const Question&) const = default;
    };

    Question wanted() const;
    bool canPredict() const;
    Job jobOf(Job::Kind kind) const;
    void ask(const Question& question);
    /// True if it had a result.
    bool take(BackgroundJob& job, TimingHistory& history);

    const LessonSession& session_;
    Question asked_;
    BackgroundJob predicting_, measuring_;
    bool isMeasurementDue_ = false;
    TimingHistory predicted_, measured_;
    std::map<std::string, std::uint64_t> changes_; ///< Of each document, when it was asked.
    std::string failure_;
};

} // namespace gpulab
