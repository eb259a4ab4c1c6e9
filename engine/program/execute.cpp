#include "program/execute.h"

#include "base/files.h"
#include "device/device_info.h"
#include "program/runtime.h"
#include "program/simulated_gpu.h"

#include <fmt/format.h>

namespace gpulab::program {
namespace {

void printProfiles(const SimulatedGpu& gpu, const sim::Card& card) {
    fmt::print(stderr, "\nTimes {}\n", labelOf(card));
    for (const auto& [kernel, profile] : gpu.profiles) {
        const double launches = profile.counts[sim::Count::Launches];
        if (profile.isKnown())
            fmt::print(stderr, "{}: {}{}\n", kernel, formatMilliseconds(profile.ms.sum()),
                       launches > 1 ? fmt::format(" in {} launches", launches) : "");
        else
            fmt::print(stderr, "{}\n", kernel);
        fmt::print(stderr, "    {}.\n", explainWithLine(profile));
    }
}

/// All that a run needs. It is never destroyed, since the program's own destructors may still call CUDA.
class Execution {
public:
    explicit Execution(const ExecuteRequest& request) : request_(request) {
        if (!request.sanitizes && !request.profiles &&
            !isOneOf(toLower(request.device), {"software", virtualDeviceName}))
            gpu_ = openCard(request.device);
        if (gpu_)
            return;
        auto simulated = std::make_unique<SimulatedGpu>(
            SimulationOptions{request.card, request.sanitizes, request.findsFirstNan, request.profiles,
                              request.secondsPerLaunch},
            allocations_, reporter_);
        simulated_ = simulated.get();
        gpu_ = std::move(simulated);
    }

    int run() {
        Diagnostics warnings;
        program_.emplace([&](const platform::LoadedProgram::Recipe& recipe) {
            units_ = buildProgram(request_.build, gpu_->architecture(), recipe, warnings);
        });
        for (const Diagnostic& warning : warnings)
            fmt::print(stderr, "{}\n", toString(warning));
        if (!request_.recordFolder.empty())
            recorder_.emplace(request_.recordFolder, request_.build, *gpu_, allocations_);
        serveCalls(
            runtime_.emplace(*gpu_, units_, allocations_, reporter_, recorder_ ? &*recorder_ : nullptr));
        reporter_.program = &*program_;
        const std::string& file = request_.build.files.at(0);
        Names arguments = request_.arguments;
        arguments.insert(arguments.begin(), file.substr(0, file.size() - extensionOf(file).size()));
        return program_->run(file, arguments, [this](int status) { return end(status); });
    }

private:
    /// Gives the exit status.
    int end(int status) {
        gpu_->finish();
        std::fflush(stdout);
        if (request_.profiles)
            printProfiles(*simulated_, request_.card);
        try {
            if (recorder_)
                recorder_->finish();
        } catch (const Error& error) {
            reporter_.tell(error.diagnostics()[0]);
            status = status != 0 ? status : static_cast<int>(error.fault());
        }
        if (!request_.sanitizes)
            return status;
        const sim::SanitizerReport& report = simulated_->report;
        for (const Diagnostic& each : toDiagnostics(
                 sim::SanitizerReport{.intendedRaces = report.intendedRaces, .coverage = report.coverage}))
            fmt::print(stderr, "{}\n", toString(each));
        fmt::print(stderr, "sanitizer: {}{}\n",
                   replaceAll(replaceAll(summary(report), "passes", "kernels"), "pass", "kernel"),
                   reporter_.mistakes() > 0 ? fmt::format("; {} in host code", reporter_.mistakes()) : "");
        const Fault fault = !report.findings.empty() || reporter_.mistakes() > 0 ? Fault::Kernel
                            : report.fallsShort()                                ? Fault::Unchecked
                                                                                 : Fault::None;
        return status != 0 ? status : static_cast<int>(fault);
    }

    ExecuteRequest request_;
    Allocations allocations_;
    Reporter reporter_;
    std::unique_ptr<Gpu> gpu_;
    SimulatedGpu* simulated_ = nullptr;
    std::vector<Unit> units_;
    std::optional<platform::LoadedProgram> program_;
    std::optional<Recorder> recorder_;
    std::optional<Runtime> runtime_;
};

} // namespace

void execute(const ExecuteRequest& request) {
    static auto* const execution = new Execution(request);
    std::exit(execution->run());
}

} // namespace gpulab::program
