#include "sim/cost/latency.h"

#include "sim/run/program.h"

#include <bit>

namespace gpulab::sim {
namespace {

/// A compiler starts loads early, as far as it has registers for them.
constexpr std::size_t mostLoadsInFlight = 12;

/// Plays a trace again. Between two branches or barriers, each instruction starts once its operands are
/// ready.
class Scoreboard {
public:
    Scoreboard(const MachineCode& code, const Card& card, std::span<const double> firstLatency)
        : code_(code), program_(*code.kernel.program), card_(card), firstLatency_(firstLatency),
          warps_(code.warps()), values_((program_.endReg - program_.lowestReg + 1) * warps_.size()),
          branchRuns_(code.code.size()) {
        result_.byLine.resize(code.lines.size());
    }

    Lifetime play(const GroupTrace& trace) {
        fetch_ = trace.fetches.data();
        for (const auto& [first, end, warps] : trace.runs)
            for (Pc pc = first; pc < end; ++pc) {
                const MachineInstruction& each = code_.code[pc];
                const bool stalls = each.stallsEvery > 0 && branchRuns_[pc]++ % each.stallsEvery == 0;
                for (std::uint32_t bits = warps; bits != 0; bits &= bits - 1)
                    step(pc, std::countr_zero(bits), stalls);
                if (each.work[Unit::Barrier] > 0)
                    meet(each.line, warps);
            }
        // The group lives until its last warp ends, and all warps' waiting says on which lines.
        result_.ns = std::ranges::max(warps_, {}, &Warp::clock).clock;
        const double all = std::max(std::accumulate(result_.byLine.begin(), result_.byLine.end(), 0.0), 1e-9);
        for (double& line : result_.byLine)
            line *= result_.ns / all;
        result_.forLoads *= result_.ns / all;
        return result_;
    }

private:
    struct Value {
        double readyAt = 0;
        std::uint32_t line = 0; ///< To blame for the wait.
        bool isLoaded = false;
    };
    struct Warp {
        double clock = 0;
        double earliest = 0;               ///< Nothing moves up past the latest branch or barrier,
        std::array<double, 2> lastStore{}; ///< and no load past a store to its kind of memory.
        std::array<double, mostLoadsInFlight> loads{};
        std::size_t loadCount = 0;
    };

    Value& valueOf(Reg reg, std::size_t warp) {
        return values_[(reg - program_.lowestReg) * warps_.size() + warp];
    }

    double delayOf(const MachineInstruction::Delay& delay) const {
        return delay.arithmetic * card_.arithmeticLatency + delay.special * card_.specialLatency +
               delay.fp64 * card_.fp64Latency + delay.shuffle * card_.shuffleLatency;
    }

    double latencyOf(const AccessSite& site, GroupTrace::Fetch fetch) const {
        using From = GroupTrace::Fetch::From;
        const Space space = code_.kernel.objects[site.object].space;
        const double rounds = fetch.rounds * card_.bank;
        if (space == Space::Shared)
            return card_.sharedLatency + rounds;
        const double near = fetch.from == From::L1   ? card_.l1Latency
                            : fetch.from == From::L2 ? card_.l2Latency
                                                     : firstLatency_[site.object];
        return near + rounds +
               (space == Space::Image || space == Space::Sampler
                    ? std::max(0.0, card_.textureLatency - card_.l1Latency)
                    : 0);
    }

    /// Gives the time from the start to the result.
    double access(const MachineInstruction& each, Warp& warp, Value& start) {
        const AccessSite& site = code_.accesses[each.access];
        const double latency = latencyOf(site, *fetch_++);
        const bool isShared = code_.kernel.objects[site.object].space == Space::Shared;
        start.readyAt = std::max(start.readyAt, warp.lastStore[isShared]);
        if (site.kind != AccessKind::Load) {
            warp.lastStore[isShared] = start.readyAt;
        } else {
            double& oldest = warp.loads[warp.loadCount++ % mostLoadsInFlight];
            if (oldest > start.readyAt)
                start = {oldest, each.line, true};
            oldest = start.readyAt + latency;
        }
        return latency;
    }

    void step(Pc pc, std::size_t index, bool stalls) {
        const MachineInstruction& each = code_.code[pc];
        Warp& warp = warps_[index];
        Value start{each.hoisted ? 0 : warp.earliest, each.line};
        for (const Reg reg : each.inputs)
            if (const Value& input = valueOf(reg, index); input.readyAt > start.readyAt)
                start = input;
        const double fetching = each.pieces.empty() ? 0 : access(each, warp, start);
        // Copies are free, and so hold nothing up.
        if (const double issuing = each.work[Unit::Issue]; issuing > 0 && !each.hoisted) {
            // A warp has a quarter of its multiprocessor.
            const double own = 4 * std::max({issuing * card_.issue, each.work[Unit::Integer] * card_.integer,
                                             each.work[Unit::Special] * card_.special});
            const double waited = std::max(0.0, start.readyAt - warp.clock - own);
            const double stall = stalls ? card_.branchLatency : each.delay.fence * card_.fenceLatency;
            warp.clock += own + waited + stall;
            warp.earliest = stall > 0 ? warp.clock : warp.earliest;
            result_.byLine[start.line] += waited;
            result_.byLine[each.line] += own + stall;
            result_.forLoads += start.isLoaded ? waited : 0;
        }
        const bool passesOn = fetching == 0 && each.work[Unit::Issue] == 0;
        const Value result{each.hoisted && fetching == 0 ? start.readyAt
                                                         : start.readyAt + fetching + delayOf(each.delay),
                           passesOn ? start.line : each.line,
                           passesOn ? start.isLoaded : fetching > 2 * card_.sharedLatency};
        for (std::uint32_t word = 0; word < each.results; ++word)
            valueOf(program_.code[pc].to + static_cast<Reg>(word), index) = result;
    }

    void meet(std::uint32_t line, std::uint32_t arrived) {
        double last = 0;
        for (std::uint32_t bits = arrived; bits != 0; bits &= bits - 1)
            last = std::max(last, warps_[std::countr_zero(bits)].clock);
        for (std::uint32_t bits = arrived; bits != 0; bits &= bits - 1) {
            Warp& warp = warps_[std::countr_zero(bits)];
            warp.clock = warp.earliest = last + card_.barrierLatency;
            result_.byLine[line] += card_.barrierLatency;
        }
    }

    const MachineCode& code_;
    const Program& program_;
    const Card& card_;
    std::span<const double> firstLatency_;
    std::vector<Warp> warps_;
    std::vector<Value> values_;
    std::vector<std::uint32_t> branchRuns_;
    const GroupTrace::Fetch* fetch_ = nullptr;
    Lifetime result_;
};

} // namespace

Lifetime lifetimeOf(const GroupTrace& trace, const MachineCode& code, const Card& card,
                    std::span<const double> firstLatency) {
    return Scoreboard(code, card, firstLatency).play(trace);
}

} // namespace gpulab::sim
