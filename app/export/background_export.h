#pragma once

#include "export/export_session.h"

#include <atomic>
#include <future>
#include <mutex>

namespace gpulab {

/// Runs an export on a thread of its own. Destroying it cancels the export, and waits until it has tidied up.
class BackgroundExport {
public:
    explicit BackgroundExport(std::function<Diagnostics(const ExportProgress&)> work);
    BackgroundExport(const BackgroundExport&) = delete;
    ~BackgroundExport() { cancel(); }

    void cancel() { cancelled_ = true; }
    /// The step, and the share that is done.
    std::pair<std::string, double> progress() const;
    bool finished() const;
    /// Once it is finished: what to tell the user. Throws the Error that ended it, if one did.
    Diagnostics take();

private:
    std::atomic<bool> cancelled_ = false;
    mutable std::mutex mutex_;
    std::pair<std::string, double> progress_{"starting", 0};
    std::future<Diagnostics> result_; ///< Last, since its destructor waits for the thread.
};

} // namespace gpulab
