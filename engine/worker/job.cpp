#include "worker/job.h"

#include "base/formats/data_file.h"
#include "runtime/device.h"
#include "runtime/runtime.h"

namespace gpulab {
namespace {

constexpr RepeatBudget warmUp{1, 50, 0.15};

/// Mistakes in the command line are refused before a long run, not after it.
std::vector<Probe> checkedProbes(const Job& job, const LessonInfo& lesson) {
    std::vector<Probe> probes;
    for (const auto& [probe, file] : job.outputs) {
        if (!findNamed(lesson.resources, probe.resource))
            failInput({}, fmt::format("the lesson has no resource '{}'{}", probe.resource,
                                      suggestion(probe.resource, namesOf(lesson.resources))));
        if (!probe.after.empty() && !findNamed(lesson.passes, probe.after))
            failInput({}, fmt::format("the lesson has no pass '{}'{}", probe.after,
                                      suggestion(probe.after, namesOf(lesson.passes))));
        if (!file.empty())
            checkWritable(file);
        probes.push_back(probe);
    }
    return probes;
}

Benchmark describeRun(const Job& job, const DeviceInfo& device) {
    Names settings;
    for (const auto& [name, value] : job.load.params)
        settings.push_back(name + "=" + value);
    return {device.name, device.software, join(settings, " ")};
}

} // namespace

void deliver(const Output& output, const Data& data, JobResult& result) {
    if (output.file.empty())
        result.printed.push_back(toJson(data));
    else if (const std::string warning = writeDataFile(output.file, data); !warning.empty())
        result.diagnostics.push_back({Severity::Warning, {output.file}, warning});
}

JobResult runJob(const Job& job, Device& device) {
    Runtime runtime(device);
    LoadReport report = runtime.load(job.load);
    JobResult result{report.fault, report.diagnostics};
    if (report.fault != Fault::None)
        return result;
    try {
        result.resources = report.lesson->resources;
        result.benchmark = describeRun(job, device.info());
        result.benchmark.openClDevice = report.lesson->openClDevice;
        runtime.setProbes(checkedProbes(job, *report.lesson));
        runtime.setRewindable(job.kind == Job::Kind::Bench);
        for (int frame = 0; frame < job.frames; ++frame)
            result.benchmark.timings = runtime.advance({frame, job.time + frame / framesPerSecond});

        if (job.kind == Job::Kind::Bench) {
            result.benchmark.peakRate = device.peakRate().best();
            result.benchmark.peakReadRate = device.peakRate().read;
            runtime.measure(warmUp);
            result.benchmark.timings =
                *runtime.measure(job.repeats ? RepeatBudget{job.repeats, job.repeats}
                                             : RepeatBudget{5, 101, job.repeatSeconds});
        }
        for (const Output& output : job.outputs) {
            const std::shared_ptr<const Data> data = runtime.read(output.probe);
            device.onActivity("", {}); // A large file may take any time.
            deliver(output, *data, result);
        }
    } catch (const Error& error) {
        result.fault = error.fault();
        addUnique(result.diagnostics, error.diagnostics());
    }
    return result;
}

} // namespace gpulab
