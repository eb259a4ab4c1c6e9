#pragma once

#include "protocol/messages.h"

namespace gpulab {

/// What is wrong with an open lesson: by its latest load, its latest frame and its prose.
class ProblemList {
public:
    ProblemList(const LoadRequest& request, const LessonInfo& lesson) : request_(request), lesson_(lesson) {}

    void setLoad(const LoadReport& report);
    /// `ranToEnd` if the frame left results all the same.
    void setRun(Fault fault, Diagnostics errors, Symptom symptom, bool ranToEnd = false);
    void setRunWarnings(Diagnostics warnings) { runWarnings_ = std::move(warnings); }
    /// Whether the lesson's prose may use a file that it names as `written`. If not, that is a problem.
    bool admitForProse(const std::string& path, const std::string& written);
    /// Warns of a figure that cannot be shown, for that cause; without a cause, takes the warning back.
    void warnOfFigure(const std::string& written, const std::string& cause);

    Diagnostics all() const;
    const Diagnostics& runDiagnostics() const { return runDiagnostics_; }
    Fault loadFault() const { return loadFault_; }
    bool loadFailed() const { return loadFault_ != Fault::None; }
    Fault fault() const { return loadFailed() ? loadFault_ : runFault_; }
    Symptom symptom() const { return runDiagnostics_.empty() ? Symptom::None : symptom_; }
    /// A node made a mistake, and the views show what that frame left rather than an older one.
    bool showsMistake() const { return frameRanToEnd_ && !runDiagnostics_.empty(); }
    /// The folder that the user would have to allow to clear this problem, or "".
    std::string folderToAllow(const Diagnostic& problem) const;

    std::vector<Offer> offers; ///< Of the latest load.

private:
    const LoadRequest& request_;
    const LessonInfo& lesson_;
    Fault loadFault_ = Fault::None;
    Fault runFault_ = Fault::None;
    bool frameRanToEnd_ = false;
    Diagnostics loadDiagnostics_;
    Diagnostics runDiagnostics_;
    Diagnostics runWarnings_;
    Symptom symptom_ = Symptom::None;
    std::map<std::string, Diagnostic> refusals_; ///< The first for each folder, since the last load.
};

} // namespace gpulab
