#include "worker/job.h"

#include "base/files.h"
#include "device/model/model_gpu.h"
#include "formats/data_file.h"
#include "runtime/debug/simulation.h"
#include "runtime/devices.h"
#include "runtime/runtime.h"

#include <cmath>

namespace gpulab {
namespace {

constexpr RepeatBudget warmUp{1, 50, 0.15};
/// A run does not repeat a longer frame just to time it.
constexpr double mostRepeatedMs = 1000;

/// Mistakes in the command line are refused before a long run, not after it.
std::vector<Probe> checkedProbes(const Job& job, const LessonInfo& lesson, const Names& known) {
    std::vector<Probe> probes;
    for (const auto& [probe, file] : job.outputs) {
        if (!contains(known, probe.resource))
            failInput({}, fmt::format("the lesson has no resource '{}'{}", probe.resource,
                                      suggestion(probe.resource, known)));
        if (!probe.after.empty() && !findNamed(lesson.passes, probe.after))
            failInput({}, fmt::format("the lesson has no pass '{}'{}", probe.after,
                                      suggestion(probe.after, namesOf(lesson.passes))));
        if (!file.empty())
            checkWritable(file);
        probes.push_back(probe);
    }
    return probes;
}

Benchmark describeRun(const Job& job, const LessonInfo& lesson, const DeviceInfo& device) {
    Names settings;
    if (job.load.fullSize && !lesson.fullSize.empty())
        settings.push_back(lesson.fullSize);
    for (const auto& [name, value] : job.load.params)
        settings.push_back(name + "=" + value);
    return {device.name, device.software, join(settings, " ")};
}

FrameInput inputOf(const Job& job, int frame) {
    return {
        .frame = frame, .time = job.time + frame / framesPerSecond, .graph = job.graph, .pixel = job.pixel};
}

/// Brings the runtime to the state in which the simulated frame begins.
void catchUp(const Job& job, const LessonInfo& lesson, Runtime& runtime, Simulation& simulation) {
    const SimRequest& request = simulation.request();
    if (request.start)
        return runtime.setStartState(*request.start);
    simulation.paused = true;
    for (int frame = 0; lesson.persists && frame < request.input->frame; ++frame)
        runtime.advance(inputOf(job, frame));
    simulation.paused = false;
}

SimResult endedEarly(Simulation& simulation) {
    simulation.endEarly(simulation.result().cancelled ? "the run was cancelled"
                                                      : "the frame did not run to its end");
    return simulation.result();
}

void runFrames(const Job& job, Runtime& runtime, Devices& devices, Benchmark& benchmark) {
    for (int frame = 0; frame < job.frames; ++frame) {
        runtime.setRewindable(job.kind != Job::Kind::Run && frame + 1 == job.frames);
        benchmark.timings = runtime.advance(inputOf(job, frame));
    }
    if (job.kind == Job::Kind::TimedRun && benchmark.timings.total.ms < mostRepeatedMs) {
        runtime.measure(warmUp);
        benchmark.timings = *runtime.measure(shortBurst);
    }
    if (job.kind == Job::Kind::Profile) {
        benchmark.peaks = {job.card->peakBytes(), job.card->peakOperations()};
        benchmark.timings = *runtime.measure({});
    }
    if (job.kind != Job::Kind::Bench)
        return;
    benchmark.peaks = devices.peakRate().best();
    benchmark.peakReadRate = devices.peakRate().read;
    runtime.measure(warmUp);
    benchmark.timings = *runtime.measure(job.repeats ? RepeatBudget{job.repeats, job.repeats}
                                                     : RepeatBudget{5, 101, job.repeatSeconds});
}

} // namespace

void deliver(const Output& output, const Data& data, const Names& inputs, JobResult& result) {
    if (output.file.empty()) {
        result.printed.push_back(toJson(data));
        return;
    }
    const Diagnostics replaced = warningOfReplacedInput(output.file, inputs);
    if (const std::string warning = writeDataFile(output.file, data); !warning.empty())
        result.diagnostics.push_back({Severity::Warning, {output.file}, warning});
    addUnique(result.diagnostics, replaced);
}

Diagnostics warningOfReplacedInput(const std::string& file, const Names& inputs) {
    if (!isFile(file) ||
        std::ranges::none_of(inputs, [&](const std::string& input) { return isSameFile(file, input); }))
        return {};
    return {{Severity::Warning,
             {file},
             "this file was an input of the run, and has been replaced by its result"}};
}

JobResult runJob(const Job& job, Devices& devices, const std::function<bool(const SimProgress&)>& listener) {
    // What is to be saved or printed has to be worked out, however long that takes.
    if (ModelGpu* model = devices.model())
        model->patience = !job.outputs.empty() ? INFINITY
                          : job.impatient      ? ModelGpu::usualPatience / 5
                                               : ModelGpu::usualPatience;
    std::optional<Simulation> simulation;
    Runtime runtime(devices);
    if (job.simulation)
        runtime.setSimulation(&simulation.emplace(*job.simulation, devices, listener));
    LoadReport report = runtime.load(job.load);
    JobResult result{report.fault, report.diagnostics};
    if (report.fault != Fault::None)
        return result;
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const Error& error) {
            result.fault = std::max(result.fault, error.fault());
            result.symptom = error.symptom();
            addUnique(result.diagnostics, error.diagnostics());
        } catch (const SimulationEnded&) {
            return; // Its result says why.
        }
    };
    result.resources = report.lesson->resources;
    result.benchmark = describeRun(job, *report.lesson, devices.info());
    result.benchmark.openClDevice = report.lesson->openClDevice;
    attempt([&] {
        runtime.setProbes(checkedProbes(job, *report.lesson, runtime.probeNames()));
        if (!simulation || !job.simulation->input)
            return runFrames(job, runtime, devices, result.benchmark);
        catchUp(job, *report.lesson, runtime, *simulation);
        runtime.advance(*job.simulation->input);
    });
    addUnique(result.diagnostics, runtime.frameWarnings());
    result.kernelOutput = runtime.takePrinted();
    if (simulation && !simulation->paused)
        result.simulation = runtime.frameIsComplete() ? simulation->result() : endedEarly(*simulation);
    // After a node's mistake, the picture and the records help to find it.
    if (!runtime.frameIsComplete())
        return result;
    result.graphs = runtime.graphs();
    result.captures = runtime.captureReports();
    attempt([&] {
        for (const Output& output : job.outputs) {
            const std::shared_ptr<const Data> data = runtime.read(output.probe);
            devices.onActivity("", {}); // A large file may take any time.
            deliver(output, *data, report.watched, result);
        }
    });
    return result;
}

} // namespace gpulab
