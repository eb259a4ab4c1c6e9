// Runs one group after another, for an observer.
#include "sim/run/machine.h"
#include "sim/run/simd.h"

#include <fmt/format.h>

namespace gpulab::sim {
namespace {

constexpr std::uint64_t stepsBetweenReports = 1 << 24;
/// No other group runs meanwhile, so only a wait that limits its own tries can end.
constexpr std::uint64_t costOfWaiting = 64;

class SequentialRun {
public:
    SequentialRun(const Kernel& kernel, const Dispatch& dispatch, Observer* observer)
        : kernel_(kernel), dispatch_(dispatch), observer_(observer), machine_(kernel, dispatch, observer),
          groups_(dispatch.onlyGroups.empty() ? dispatch.groupCount() : dispatch.onlyGroups.size()) {}

    Outcome run() {
        try {
            for (std::uint64_t i = 0; i < groups_ && dispatch_.groupCount() > 0; ++i) {
                if (!runGroup(dispatch_.onlyGroups.empty() ? i : dispatch_.onlyGroups[i]))
                    break;
                ++outcome_.groupsDone;
                if (!reportProgress())
                    break;
            }
        } catch (const Unsupported& what) {
            end(Ending::Unsupported, what.site, what.what());
        }
        outcome_.steps = machine_.steps();
        return outcome_;
    }

private:
    bool runGroup(std::uint64_t group) {
        machine_.start(group);
        for (std::uint64_t spent = 0;;) {
            const std::uint64_t before = machine_.steps();
            const Machine::State state = machine_.resume();
            if (state == Machine::State::Finished)
                return true;
            spent += (machine_.steps() - before) * (state == Machine::State::Waiting ? costOfWaiting : 1);
            if (machine_.steps() >= nextReport_ && !reportProgress())
                return false;
            // The last quarter of the budget shows which loop is to blame.

            if (spent > dispatch_.stepBudget)
                return giveUp();
            if (spent < dispatch_.stepBudget - dispatch_.stepBudget / 4)
                machine_.forgetLoops();
        }
    }

    bool reportProgress() {
        nextReport_ = machine_.steps() + stepsBetweenReports;
        const bool wanted = !dispatch_.progress || dispatch_.progress(outcome_.groupsDone, groups_);
        if ((wanted && !(observer_ && observer_->satisfied())) || outcome_.groupsDone == groups_)
            return true;
        outcome_.ending = Ending::Cancelled;
        return false;
    }

    bool giveUp() {
        const Lane lane = machine_.active().front();
        const Uint3 thread = kernel_.fragment ? pixelInTile(lane) : coordinatesOf(lane, kernel_.groupSize);
        const Uint3 group = machine_.id();
        end(Ending::GaveUp, machine_.outermostLoop(),
            kernel_.fragment
                ? fmt::format(
                      "the simulator gave up on this loop at pixel ({}, {}): it is endless or very long",
                      group[0] * tileSide + thread[0], group[1] * tileSide + thread[1])
                : fmt::format(
                      "the simulator gave up on this loop in thread ({}, {}, {}) of group ({}, {}, {}): it "
                      "is endless or very long, or it waits for another thread or group",
                      thread[0], thread[1], thread[2], group[0], group[1], group[2]));
        return false;
    }

    void end(Ending ending, SiteId site, const std::string& message) {
        outcome_.ending = ending;
        outcome_.where = kernel_.sites[site].where;
        outcome_.message = message;
    }

    const Kernel& kernel_;
    const Dispatch& dispatch_;
    Observer* observer_;
    Machine machine_;
    std::uint64_t groups_;
    std::uint64_t nextReport_ = 0;
    Outcome outcome_;
};

Outcome runSequentially(const Kernel& kernel, const Dispatch& dispatch, Observer* observer) {
    if (kernel.unsupported)
        return {.ending = Ending::Unsupported,
                .where = kernel.unsupported->where,
                .message = kernel.unsupported->message};
    if (!std::has_single_bit(dispatch.subgroupSize) || dispatch.subgroupSize > 128)
        failInput({}, fmt::format("the subgroup size must be a power of two up to 128, not {}",
                                  dispatch.subgroupSize));
    const FlushedDenormals mode(dispatch.flushesDenormals);
    return SequentialRun(kernel, dispatch, observer).run();
}

} // namespace

Outcome simulate(const Kernel& kernel, const Dispatch& dispatch, Observer& observer) {
    return runSequentially(kernel, dispatch, &observer);
}

Outcome simulate(const Kernel& kernel, const Dispatch& dispatch) {
    return runSequentially(kernel, dispatch, nullptr);
}

} // namespace gpulab::sim
