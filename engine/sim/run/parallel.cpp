// Runs the groups of a dispatch on all cores.
#include "base/clock.h"
#include "sim/run/machine.h"
#include "sim/run/simd.h"
#include "sim/thread_pool.h"

#include <list>

namespace gpulab::sim {
namespace {

/// Groups that wait for later ones stay resident, as on a GPU, up to these bounds over all cores.
constexpr std::size_t mostResidentGroups = 8192;
constexpr std::size_t mostResidentBytes = std::size_t{96} << 20;
/// As with the loop guard on a GPU, groups with only short loops are never stopped.
constexpr std::uint64_t shortLoopRounds = 4096;

class ParallelRun {
public:
    ParallelRun(const Kernel& kernel, const Dispatch& dispatch, std::size_t cores, Deadline deadline)
        : kernel_(kernel), dispatch_(dispatch), cores_(cores), deadline_(deadline),
          waits_(kernel.program->waitsForGroups), groups_(dispatch.groupCount()),
          // Groups that wait for each other must start in order.
          batch_(waits_ ? 1 : std::clamp<std::uint64_t>(groups_ / (cores * 32), 1, 256)) {}

    void work() {
        const FlushedDenormals mode(dispatch_.flushesDenormals);
        try {
            if (next_ < groups_)
                waits_ ? takeTurns() : runBatches();
        } catch (const Unsupported& what) {
            end(Ending::Unsupported, what.site, what.what());
        } catch (...) {
            if (!ended_.exchange(true))
                error_ = std::current_exception();
        }
    }

    Outcome outcome() {
        if (error_)
            std::rethrow_exception(error_);
        outcome_.groupsDone = ended_ ? 0 : groups_;
        return outcome_;
    }

private:
    void runBatches() {
        Machine machine(kernel_, dispatch_, nullptr);
        for (std::uint64_t first = 0; (first = next_.fetch_add(batch_)) < groups_;)
            for (std::uint64_t group = first; group < std::min(first + batch_, groups_); ++group) {
                if (ended_)
                    return;
                machine.start(group);
                while (machine.resume() != Machine::State::Finished)
                    if (!mayGoOn(machine))
                        return;
            }
    }

    bool startNext(Machine& machine) {
        const std::uint64_t group = next_++;
        if (group < groups_)
            machine.start(group);
        return group < groups_;
    }

    /// Whenever none of this core's groups can finish, it doubles their number.
    void takeTurns() {
        std::list<Machine> resident;
        const auto admit = [&] {
            if (!startNext(resident.emplace_back(kernel_, dispatch_, nullptr)))
                resident.pop_back();
        };
        admit();
        while (!resident.empty() && !ended_) {
            bool finished = false, busy = false;
            for (auto machine = resident.begin(); machine != resident.end();) {
                const Machine::State state = machine->resume();
                finished |= state == Machine::State::Finished;
                busy |= state == Machine::State::Busy;
                if (state != Machine::State::Finished && !mayGoOn(*machine))
                    return;
                const bool stays = state != Machine::State::Finished || startNext(*machine);
                machine = stays ? std::next(machine) : resident.erase(machine);
            }
            if (finished)
                continue;
            const std::size_t most =
                std::min(mostResidentGroups, mostResidentBytes / resident.front().bytes());
            const std::size_t wanted = std::min(2 * resident.size(), std::max<std::size_t>(most / cores_, 2));
            while (resident.size() < wanted && next_ < groups_)
                admit();
            if (!busy)
                std::this_thread::yield();
        }
    }

    bool mayGoOn(Machine& machine) {
        if (deadline_.end == 0)
            return !ended_;
        // The last quarter of the time shows which loop is to blame.
        if (const double time = now(); time > deadline_.end && machine.rounds() > shortLoopRounds)
            end(Ending::GaveUp, machine.outermostLoop(), "this loop did not end");
        else if (time < deadline_.end - (deadline_.end - deadline_.start) / 4)
            machine.forgetLoops();
        return !ended_;
    }

    void end(Ending ending, SiteId site, const std::string& message) {
        if (!ended_.exchange(true))
            outcome_ = {.ending = ending, .where = kernel_.sites[site].where, .message = message};
    }

    const Kernel& kernel_;
    const Dispatch& dispatch_;
    std::size_t cores_;
    Deadline deadline_;
    bool waits_;
    std::uint64_t groups_;
    std::uint64_t batch_;
    std::atomic<bool> ended_ = false;
    Outcome outcome_;
    std::exception_ptr error_;
    alignas(64) std::atomic<std::uint64_t> next_ = 0;
};

} // namespace

Outcome runInParallel(const Kernel& kernel, const Dispatch& dispatch, ThreadPool& pool, Deadline deadline) {
    const bool alone = dispatch.groupCount() <= 1;
    ParallelRun run(kernel, dispatch, alone ? 1 : pool.size(), deadline);
    if (alone)
        run.work();
    else
        pool.share([&] { run.work(); });
    return run.outcome();
}

} // namespace gpulab::sim
