#pragma once

#include "model/live_worker.h"

namespace gpulab {

/// With an empty cache, a driver for the CPU compiles for seconds. Meanwhile, this has the virtual GPU make
/// the first picture.
class Preview {
public:
    explicit Preview(bool wanted) : over_(!wanted) {}

    /// Starts once `worker` is late. Gives one good frame with its load, and again whenever the wanted
    /// views change, since a plot knows what it needs only once it is laid out.
    std::optional<Snapshot> poll(const LiveWorker& worker, const std::vector<ViewRequest>& views);
    /// What the latest frame answers. Empty for the lesson's own views.
    const std::vector<ViewRequest>& views() const { return sent_.views; }
    void end();

private:
    bool over_;
    std::optional<Worker> own_;
    SessionState sent_;
    bool answered_ = false;
    std::optional<LoadReport> load_;
};

} // namespace gpulab
