// How the SimulatedGpu runs, checks and times a launch.
#include "base/clock.h"
#include "device/virtual/sim_inputs.h"
#include "program/simulated_gpu.h"
#include "sim/check/sanitizer.h"
#include "sim/cost/timing_model.h"

#include <fmt/format.h>

namespace gpulab::program {
namespace {

constexpr std::size_t mostVariants = 256;
/// A launch that is repeated is sampled so often, and the last prediction then stands.
constexpr int samplesOfRepeats = 2;

struct Stopped {};

cudaError_t errorOf(sim::ThreadFault::Kind kind) {
    using Kind = sim::ThreadFault::Kind;
    return kind == Kind::Assertion    ? cudaErrorAssert
           : kind == Kind::Misaligned ? cudaErrorMisalignedAddress
                                      : cudaErrorIllegalAddress;
}

} // namespace

bool SimulatedGpu::followsStoredPointers(const Launch& launch) {
    const auto [known, isNew] = followsStoredPointers_.try_emplace(&launch.entry);
    if (isNew)
        known->second = sim::followsStoredPointers(*launch.unit.module, launch.entry.symbol);
    return known->second;
}

void SimulatedGpu::bind(const Launch& launch, sim::LaunchShape& shape, sim::Dispatch& dispatch) {
    const auto give = [&](const std::string& name, const Allocation& allocation, Address pointer) {
        const Address slot = allocation.kind == MemoryKind::Registered ? 0 : allocation.address;
        shape.addresses[name] = slot | static_cast<std::uint32_t>(pointer - allocation.address);
        dispatch.buffers[name] = {bytesAt(allocation.address), allocation.size};
    };
    for (std::size_t i = 0; i < launch.parameters.size(); ++i)
        dispatch.uniforms[launch.entry.parameters[i].name] = launch.parameters[i];
    for (const KernelArgument& argument : launch.entry.arguments) {
        if (argument.kind == KernelArgument::Kind::Local)
            shape.localBytes[argument.name] = launch.sharedBytes;
        if (argument.kind != KernelArgument::Kind::Buffer)
            continue;
        const Address pointer = launch.pointerOf(argument);
        const Allocation* allocation = allocations_.find(pointer);
        if (pointer == 0)
            shape.nullArguments.push_back(argument.name);
        else if (!allocation)
            shape.strayArguments[argument.name] =
                "the host's memory. A kernel needs memory from cudaMalloc or cudaMallocManaged";
        else if (allocation->freedAt)
            shape.strayArguments[argument.name] =
                "memory that was freed" + reporter_.at(*allocation->freedAt);
        else
            give(argument.name, *allocation, pointer);
    }
    for (const auto& [name, address] : launch.variables)
        give(name, *allocations_.find(address), address);
    if (followsStoredPointers(launch))
        for (const Allocation* allocation : allocations_.live())
            if (allocation->kind != MemoryKind::Registered)
                give(shape.otherMemories.emplace_back(fmt::format("allocation{}", allocation->number)),
                     *allocation, allocation->address);
}

SimulatedGpu::Variant& SimulatedGpu::variantOf(const Launch& launch, const sim::LaunchShape& shape) {
    if (variants_.size() >= mostVariants)
        variants_.clear();
    const auto [entry, isNew] = variants_.try_emplace({&launch.unit, shape});
    Variant& variant = entry->second;
    if (isNew)
        variant.optimised = sim::optimised(variant.lowered = sim::lowerKernel(*launch.unit.module, shape));
    if (const auto& refusal = variant.lowered.unsupported)
        failKernel(refusal->where, replaceAll(refusal->message, "the simulator", "the virtual GPU"));
    return variant;
}

void SimulatedGpu::predict(const Launch& launch, Variant& variant, const sim::Dispatch& dispatch) {
    if (!variant.machineCode)
        variant.machineCode = std::make_shared<const sim::MachineCode>(variant.lowered);
    auto& [profile, samples] = variant.predictions[fmt::format(
        "{} {} {} {}", launch.groups[0], launch.groups[1], launch.groups[2], join(launch.parameters, ""))];
    if (samples++ < samplesOfRepeats) {
        sim::Workload workload = sim::sampleWorkload(variant.machineCode, dispatch, options_.card,
                                                     variant.predictions.size() > 16 ? 0 : 1);
        // The run before has left in L2 what fits there.
        double all = 0;
        for (const sim::Workload::Object& object : workload.objects)
            all += object.footprint;
        for (sim::Workload::Object& object : workload.objects) {
            object.lastFootprint = object.footprint;
            object.distance = all - object.footprint;
        }
        profile = sim::predict(workload, options_.card);
    }
    if (profile.isKnown())
        clockMs_ += profile.ms.sum();
    else if (!marks_.empty())
        reporter_.tell({Severity::Warning, launch.entry.where,
                        fmt::format("events leave out {}, which has no prediction: {}", launch.entry.name,
                                    profile.whyUnknown)});
    auto own = std::ranges::find(profiles, launch.entry.name, [](const auto& each) { return each.first; });
    if (own == profiles.end())
        own = profiles.insert(own, {launch.entry.name, {}});
    own->second.add(profile);
}

bool SimulatedGpu::sanitize(const Launch& launch, const Variant& variant, sim::Dispatch dispatch) {
    std::map<char*, std::string> before;
    for (const sim::MemoryObject& object : variant.lowered.objects)
        if (const auto buffer = dispatch.buffers.find(object.name);
            object.written && buffer != dispatch.buffers.end())
            before.try_emplace(buffer->second.data(), buffer->second.begin(), buffer->second.end());
    std::string printed;
    dispatch.print = [&](std::string_view text) { printed += text; };
    const std::size_t known = report.findings.size();
    const sim::Outcome outcome =
        sim::sanitize({variant.lowered, launch.unit.module->source, dispatch, launch.entry.name}, report,
                      {options_.findsFirstNan});
    const bool isWhole = outcome.groupsDone == dispatch.groupCount();
    printFromKernel(isWhole ? printed : "");
    for (const sim::Finding& finding : std::span(report.findings).subspan(known)) {
        std::fflush(stdout);
        for (const Diagnostic& each : toDiagnostics(finding))
            fmt::print(stderr, "{}\n", toString(each));
        if (finding.kind == sim::FindingKind::BadPointer || finding.kind == sim::FindingKind::Assertion)
            fault_ = finding.kind == sim::FindingKind::Assertion ? cudaErrorAssert : cudaErrorIllegalAddress;
    }
    for (auto each = before.begin(); !isWhole && each != before.end(); ++each)
        each->second.copy(each->first, each->second.size());
    return isWhole;
}

void SimulatedGpu::run(const Variant& variant, sim::Dispatch dispatch) {
    dispatch.print = printFromKernel;
    dispatch.onFault = [&](const sim::ThreadFault& fault) {
        // A card lets a small overrun pass, and many programs have one.
        const bool goesOn = fault.kind == sim::ThreadFault::Kind::ReadOutside ||
                            fault.kind == sim::ThreadFault::Kind::WriteOutside;
        reporter_.tell({goesOn ? Severity::Warning : Severity::Error, fault.where, fault.message});
        if (goesOn)
            return;
        fault_ = errorOf(fault.kind);
        throw Stopped{};
    };
    const double seconds = options_.secondsPerLaunch;
    try {
        const sim::Outcome outcome = sim::runInParallel(variant.optimised, dispatch, pool_,
                                                        {now(), seconds > 0 ? now() + seconds : 0});
        if (outcome.ending != sim::Ending::Finished)
            failKernel(
                outcome.where,
                outcome.ending == sim::Ending::GaveUp
                    ? fmt::format("this loop did not end within {:.3g} s, so the loop guard stopped it",
                                  seconds)
                    : outcome.message);
    } catch (const Stopped&) {
        return; // The program learns of it from its next call.
    }
}

cudaError_t SimulatedGpu::launch(const Launch& launch) {
    if (fault_ != cudaSuccess)
        return fault_;
    sim::LaunchShape shape{launch.entry.symbol, launch.groupSize};
    sim::Dispatch dispatch{launch.groups};
    bind(launch, shape, dispatch);
    Variant& variant = variantOf(launch, shape);
    if (options_.profiles || !marks_.empty())
        predict(launch, variant, dispatch);
    if (!options_.sanitizes || !sanitize(launch, variant, dispatch))
        run(variant, dispatch);
    return cudaSuccess;
}

} // namespace gpulab::program
