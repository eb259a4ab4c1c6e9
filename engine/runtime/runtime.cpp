#include "runtime/runtime.h"

#include "base/clock.h"
#include "base/scope_exit.h"
#include "device/model/model_gpu.h"
#include "runtime/build/resource_planner.h"
#include "runtime/debug/printer.h"
#include "runtime/debug/simulation.h"
#include "runtime/frame.h"
#include "runtime/passes/graph_pass.h"
#include "runtime/passes/vertex_capture.h"

#include <utility>

namespace gpulab {
namespace {

/// Ends the printer's frame. The asserts that failed join the frame's other error.
std::optional<Error> withFailedAsserts(Printer* printer, const std::optional<Error>& error) {
    if (!printer || (error && error->fault() == Fault::Device))
        return error;
    Diagnostics all = error ? error->diagnostics() : Diagnostics{};
    addUnique(all, printer->endFrame());
    return all.empty()
               ? error
               : Error(error ? error->fault() : Fault::Kernel, all, error ? error->symptom() : Symptom::None);
}

} // namespace

Runtime::Runtime(Devices& devices) : devices_(devices), files_(std::make_unique<FileCache>()) {}

Runtime::~Runtime() = default;

Timings Runtime::run(const FrameInput& input, bool repeat) {
    const bool knownToEnd =
        measuring_ && frameIsComplete_ &&
        std::ranges::all_of(build_->resources, [](const auto& each) { return each.second->canRepeat(); });
    frameIsComplete_ = false;
    build_->scope.frame = input;
    std::optional<Error> mistakes;
    Simulation* simulation = simulation_ && !simulation_->paused ? simulation_ : nullptr;
    for (bool again = false; !frameIsComplete_; again = true) {
        devices_.onActivity("restoring the initial data", {build_->lesson.file});
        const bool mayRerun =
            build_->mayHitLoopCap || std::ranges::any_of(build_->graphs, &GraphPass::mayOverflow);
        for (const auto& [name, resource] : build_->resources)
            resource->beginFrame(repeat, mayRerun || resource->desc().deviceBytes() <= rewindableBytes_);
        for (const ResourceSpec& spec : build_->lesson.resources)
            if (Resource& resource = *build_->resources.at(spec.name);
                spec.fill == ResourceSpec::Fill::Keyboard)
                resource.carryIn(keyboardData(resource.shape(), input));
        for (VertexCapture* capture : build_->vertexCaptures)
            capture->beginFrame();
        if (build_->printer)
            build_->printer->beginFrame(input);
        try {
            Frame frame(*build_, devices_, captures_, simulation);
            frame.measured = measuring_;
            frame.knownToEnd = knownToEnd;
            if (simulation)
                simulation->beginFrame(frame, again);
            latest_ = frame.runAll();
            mistakes = frame.mistakes();
            hasCompiled_ = frame.hasCompiled;
            frameIsComplete_ = true;
        } catch (const RunAgain&) {
            for (const auto& [name, resource] : build_->resources)
                resource->abandonFrame();
            repeat = true;
        } catch (const Error& error) {
            // What was printed up to an endless loop helps to explain it.
            throw withFailedAsserts(build_->printer.get(), error).value_or(error);
        }
    }
    for (VertexCapture* capture : build_->vertexCaptures)
        if (const std::optional<Error> overflow = capture->endFrame(); !mistakes)
            mistakes = overflow;
    for (const auto& [name, resource] : build_->resources)
        resource->endFrame();
    if (simulation)
        simulation->endFrame();
    mistakes = withFailedAsserts(build_->printer.get(), mistakes);
    if (mistakes)
        throw Error(*mistakes);
    return latest_;
}

Timings Runtime::advance(const FrameInput& input) {
    return run(input, false);
}

Timings Runtime::repeat(const FrameInput& input) {
    return run(input, true);
}

std::optional<Timings> Runtime::measure(const RepeatBudget& budget,
                                        const std::function<bool()>& interrupted) {
    // The copies that are already taken stay valid, and cost nothing more.
    std::vector<Capture> captures = std::exchange(captures_, {});
    const auto setMeasuring = [&](bool on) {
        measuring_ = on;
        if (ModelGpu* model = devices_.model())
            model->predicts = on;
        if (build_->printer)
            build_->printer->muted = on;
    };
    setMeasuring(true);
    const ScopeExit putBack([&] {
        captures_ = std::move(captures);
        setMeasuring(false);
    });
    std::vector<Timings> frames;
    for (Device* device : build_->devices)
        if (!devices_.model())
            devices_.learnLaunchCost(*device);
    double end = now() + budget.seconds;
    while (frames.size() < budget.fewest || (frames.size() < budget.most && now() < end)) {
        if (interrupted && interrupted())
            return std::nullopt;
        frames.push_back(repeat(FrameInput(build_->scope.frame)));
        if (hasCompiled_) {
            frames.clear();
            end = now() + budget.seconds;
        }
    }
    return latest_ = summarise(frames);
}

std::string Runtime::takePrinted() {
    return loaded() && build_->printer ? build_->printer->take() : "";
}

Diagnostics Runtime::frameWarnings() const {
    return loaded() ? build_->frameWarnings : Diagnostics{};
}

void Runtime::reset() {
    for (const auto& [name, resource] : build_->resources)
        resource->reset();
}

std::map<std::string, Data> Runtime::startState() {
    std::map<std::string, Data> state;
    if (loaded())
        for (const auto& [name, resource] : build_->resources)
            if (std::optional<Data> data = resource->carriedIn())
                state[name] = std::move(*data);
    return state;
}

void Runtime::setStartState(const std::map<std::string, Data>& state) {
    for (const auto& [name, resource] : build_->resources)
        if (const auto given = state.find(name);
            given != state.end() && given->second.shape == resource->shape())
            resource->carryIn(given->second);
}

bool Runtime::setProbes(const std::vector<Probe>& probes) {
    std::erase_if(captures_, [&](const Capture& capture) { return !contains(probes, capture.probe); });
    const std::size_t kept = captures_.size();
    for (const Probe& probe : probes) {
        const auto same = [&](const Capture& capture) { return capture.probe == probe; };
        if (!probe.after.empty() && build_->resources.contains(probe.resource) &&
            std::none_of(captures_.begin(), captures_.end(), same))
            captures_.push_back({probe});
    }
    return captures_.size() > kept;
}

const Scope& Runtime::scope() const {
    return build_->scope;
}

Names Runtime::probeNames() const {
    Names names = namesOf(build_->lesson.resources);
    for (const GraphPass* graph : build_->graphs)
        for (const GraphReport::Edge& edge : graph->report().edges)
            names.push_back(edge.probe);
    return names;
}

std::vector<GraphReport> Runtime::graphs() const {
    std::vector<GraphReport> reports;
    if (!loaded())
        return reports;
    for (const GraphPass* graph : build_->graphs)
        if (graph->hasRun())
            reports.push_back(graph->report());
    auto report = reports.end();
    for (const PassTiming& row : latest_.passes)
        if (!row.isNode)
            report = std::ranges::find(reports, row.name, &GraphReport::pass);
        else if (GraphReport::Node* node =
                     report != reports.end() ? findNamed(report->nodes, row.name) : nullptr)
            node->ms = row.ms;
    return reports;
}

std::vector<CaptureReport> Runtime::captureReports() const {
    std::vector<CaptureReport> reports;
    if (loaded())
        for (const VertexCapture* capture : build_->vertexCaptures)
            if (capture->report())
                reports.push_back(*capture->report());
    return reports;
}

std::shared_ptr<const Data> Runtime::read(const Probe& probe) {
    const auto resource = build_->resources.find(probe.resource);
    devices_.onActivity(fmt::format("reading '{}'", probe.resource), {build_->lesson.file});
    if (resource == build_->resources.end()) {
        for (GraphPass* graph : build_->graphs) {
            const GraphReport report = graph->report();
            for (std::size_t edge = 0; edge < report.edges.size(); ++edge)
                if (report.edges[edge].probe == probe.resource)
                    return graph->records(edge);
        }
        failInput({}, fmt::format("the lesson has no resource '{}'{}", probe.resource,
                                  suggestion(probe.resource, probeNames())));
    }
    if (probe.after.empty())
        return resource->second->read();
    for (Capture& capture : captures_)
        if (capture.probe == probe && capture.taken) {
            std::shared_ptr<const Data> copy = capture.hostCopy.lock();
            if (!copy)
                capture.hostCopy = copy = std::make_shared<const Data>(capture.copy->download());
            return copy;
        }
    failInput({}, probe.iteration < 0 ? fmt::format("the pass '{}' did not run in this frame", probe.after)
                                      : fmt::format("the pass '{}' did not reach iteration {} in this frame",
                                                    probe.after, probe.iteration));
}

} // namespace gpulab
