#pragma once

#include "model/live_worker.h"

namespace gpulab {

/// With an empty cache, a driver for the CPU compiles for seconds. Meanwhile, this has the virtual GPU make
/// the first picture.
class Preview {
public:
    explicit Preview(bool wanted) : over_(!wanted) {}

    /// Starts once `worker` is late. Gives one good frame, together with its load, or never anything.
    std::optional<Snapshot> poll(const LiveWorker& worker);
    void end();

private:
    bool over_;
    std::optional<Worker> own_;
    std::optional<LoadReport> load_;
};

} // namespace gpulab
