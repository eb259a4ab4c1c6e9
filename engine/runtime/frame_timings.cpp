#include "compiler/glsl/own_locations.h"
#include "device/model/model_gpu.h"
#include "runtime/frame.h"
#include "runtime/passes/graph_pass.h"

// The Frame's part in turning its clocks' laps into rows of timings.
namespace gpulab {

namespace {

/// A pipeline knows only the lines of its own text. Without a kernel, they are gpulab's.
void takeUsersLines(sim::Profile& profile, const Kernel* kernel) {
    sim::Profile moved{.lines = std::exchange(profile.lines, {})};
    if (!kernel)
        return;
    for (sim::Profile::Line& line : moved.lines) {
        if (!kernel->module)
            restoreLocation(line.where, kernel->stages);
        line.where.column = 0;
    }
    profile.add(moved);
}

void setProfile(PassTiming& row, const sim::Profile& profile) {
    if (row.runs == 0)
        return;
    row.profile = profile.isKnown() ? profile : sim::Profile{.whyUnknown = profile.whyUnknown};
    row.ms = row.lowMs = row.highMs = row.profile->ms.sum();
    row.launchMs = row.profile->ms[sim::Limit::Launch];
    row.operations = row.profile->operations();
}

} // namespace

std::vector<sim::Profile> Frame::collectProfiles() const {
    std::vector<sim::Profile> profiles = devices_.model()->clock().profiles(accounts_);
    for (std::size_t i = 0; i < ran_.size(); ++i) {
        const auto nodes = nodeAccounts_.find(i);
        takeUsersLines(profiles[i], ran_[i] && nodes == nodeAccounts_.end() ? ran_[i]->kernel(0) : nullptr);
    }
    for (const GraphPass* graph : build_.graphs)
        for (std::size_t node = 0; node < graph->topology().nodes.size(); ++node)
            takeUsersLines(profiles[nodeAccounts_.at(graph->index()) + node], graph->kernel(node));
    return profiles;
}

void Frame::addProfiles(std::vector<sim::Profile> profiles, Timings& timings) const {
    for (const GraphPass* graph : build_.graphs)
        for (std::size_t node = 0; node < graph->topology().nodes.size(); ++node)
            profiles[graph->index()].add(profiles[nodeAccounts_.at(graph->index()) + node]);
    sim::Profile total;
    for (std::size_t i = timings.passes.size(); i-- > 0;) {
        PassTiming& pass = timings.passes[i];
        if (ran_[i] && std::holds_alternative<DrawSpec>(ran_[i]->spec().kind))
            profiles[i].whyUnknown = "the model does not judge draws";
        for (std::size_t inner = i + 1;
             inner < timings.passes.size() && timings.passes[inner].depth > pass.depth; ++inner)
            if (timings.passes[inner].depth == pass.depth + 1)
                profiles[i].add(profiles[inner]);
        setProfile(pass, profiles[i]);
        if (pass.depth == 0)
            total.add(profiles[i]);
    }
    setProfile(timings.total, total);
}

// Backwards, so that the rows before keep their places.
void Frame::insertNodes(const std::vector<double>& accounts, const std::vector<sim::Profile>& profiles,
                        std::vector<PassTiming>& passes) const {
    for (auto each = build_.graphs.rbegin(); each != build_.graphs.rend(); ++each) {
        const std::size_t index = (*each)->index();
        const std::vector<graph::Topology::Node>& nodes = (*each)->topology().nodes;
        std::vector<PassTiming> rows;
        for (int level = 0; level < (*each)->topology().levels; ++level)
            for (std::size_t i = 0; i < nodes.size(); ++i)
                if (const double ms = accounts[nodeAccounts_.at(index) + i]; nodes[i].level == level) {
                    rows.push_back({nodes[i].name, passes[index].depth + 1, passes[index].runs, ms, ms, ms, 0,
                                    true, passes[index].guarded});
                    if (!profiles.empty())
                        setProfile(rows.back(), profiles[nodeAccounts_.at(index) + i]);
                }
        passes.insert(passes.begin() + static_cast<std::ptrdiff_t>(index + 1), rows.begin(), rows.end());
    }
}

Timings Frame::collectTimings(double wallSeconds) {
    std::vector<double> accounts(accounts_);
    const bool predicts = devices_.model() && measured;
    for (Device* device : devices_.model() ? std::vector<Device*>{} : devices_.opened())
        device->stopwatch().collect(accounts);
    std::vector<double> own = accounts;
    own.resize(timings_.size());
    for (const GraphPass* graph : build_.graphs)
        for (std::size_t node = 0; node < graph->topology().nodes.size(); ++node)
            own[graph->index()] += accounts[nodeAccounts_.at(graph->index()) + node];
    Timings result{timings_, {"total", 0, 1}, wallSeconds * 1e3, 1, guarded_};
    // Backwards, so that a loop's passes are complete before the loop is.
    for (std::size_t i = own.size(); i-- > 0;) {
        PassTiming& pass = result.passes[i];
        pass.ms = own[i];
        pass.launchMs = std::min(pass.launchMs, pass.ms);
        if (pass.runs > 0)
            pass.whyNotRun.clear();
        for (std::size_t inner = i + 1; inner < own.size() && result.passes[inner].depth > pass.depth;
             ++inner)
            if (result.passes[inner].depth == pass.depth + 1) {
                pass.ms += result.passes[inner].ms;
                pass.launchMs += result.passes[inner].launchMs;
                pass.guarded |= result.passes[inner].guarded;
                if (pass.whyVirtual.empty())
                    pass.whyVirtual = result.passes[inner].whyVirtual;
                pass.bytes += build_.specs[i]->bytes ? 0 : result.passes[inner].bytes;
            }
        pass.lowMs = pass.highMs = pass.ms;
        result.total.ms += own[i];
        result.total.bytes += pass.depth == 0 ? pass.bytes : 0;
    }
    const std::vector<sim::Profile> profiles = predicts ? collectProfiles() : std::vector<sim::Profile>{};
    if (predicts)
        addProfiles(profiles, result);
    insertNodes(accounts, profiles, result.passes);
    if (build_.mixesHomes && !predicts) {
        copies_.name =
            build_.usesOpenCl && !devices_.info().isVirtual ? "GL-OpenCL copies" : "copies between devices";
        copies_.lowMs = copies_.highMs = copies_.ms;
        result.passes.push_back(copies_);
        result.total.ms += copies_.ms;
    }
    result.total.guarded = guarded_;
    result.total.lowMs = result.total.highMs = result.total.ms;
    return result;
}

} // namespace gpulab
