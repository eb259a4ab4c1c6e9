#include "export/background_export.h"

namespace gpulab {

BackgroundExport::BackgroundExport(std::function<Diagnostics(const ExportProgress&)> work) {
    result_ = std::async(std::launch::async, [this, work = std::move(work)] {
        return work([this](const std::string& step, double done) {
            if (cancelled_)
                throw Cancelled{};
            const std::scoped_lock lock(mutex_);
            progress_ = {step, done};
        });
    });
}

std::pair<std::string, double> BackgroundExport::progress() const {
    const std::scoped_lock lock(mutex_);
    return progress_;
}

bool BackgroundExport::finished() const {
    return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

Diagnostics BackgroundExport::take() {
    try {
        return result_.get();
    } catch (const Cancelled&) {
        return {{Severity::Note, {}, "The export was cancelled; nothing was written."}};
    } catch (const std::bad_alloc&) {
        failInput({}, "the machine ran out of memory during the export");
    }
}

} // namespace gpulab
