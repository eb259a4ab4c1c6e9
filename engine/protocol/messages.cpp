#include "protocol/messages.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/bitset.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace gpulab {

// The structured binding stops the build when a struct gains a member that is not listed here.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GPULAB_MEMBERS(Type, ...)                                                                            \
    template <class Archive>                                                                                 \
    void serialize(Archive& archive, Type& value) {                                                          \
        auto& [__VA_ARGS__] = value;                                                                         \
        archive(__VA_ARGS__);                                                                                \
    }
// NOLINTEND(bugprone-macro-parentheses)

GPULAB_MEMBERS(Location, file, line, column)
GPULAB_MEMBERS(Diagnostic, severity, where, message)
GPULAB_MEMBERS(Layout, kind, name, typeName, scalar, offset, size, length, stride, children)
GPULAB_MEMBERS(Shape, element, count, width, height, layers, header, arrayName, kind)
GPULAB_MEMBERS(Data, shape, bytes)
GPULAB_MEMBERS(DeviceInfo, name, vendor, version, software, isVirtual, llvmpipe, cappedLoops, drivesDisplay,
               ownMemoryBytes, glslVersion, features, subgroupSize, maxGroups, maxGroupThreads,
               maxSharedBytes, maxStorageBlockBytes, maxTextureSide, maxLayers, maxCaptureBytes, units)

GPULAB_MEMBERS(Param, name, type, numbers, min, max, options, label, help, where)
GPULAB_MEMBERS(Probe, resource, after, iteration)
GPULAB_MEMBERS(ViewSpec, probe, mode, colourMap, range, autoRange, layer, axis, projects)
GPULAB_MEMBERS(LoopLimit, seconds, freezesDisplay, remedy)
GPULAB_MEMBERS(LoadRequest, path, solution, params, inputs, render, unsaved, guard, strict, profile, allowed,
               wantsJson, loopLimit, whyVirtual, fullSize, defines, includeFolders, entries, keepsState)
GPULAB_MEMBERS(Mouse, x, y, down, pressed, dragged, presses)
GPULAB_MEMBERS(GraphControls, levels, shuffle)
GPULAB_MEMBERS(GraphReport::Node, name, where, launch, groupSize, level, levels, records, waiting, groups, ms)
GPULAB_MEMBERS(GraphReport::Edge, from, to, output, where, recordType, records, probe)
GPULAB_MEMBERS(GraphReport, pass, entry, nodes, edges, levels, levelsRun, queueBytes)
GPULAB_MEMBERS(FrameInput, frame, time, timeDelta, mouse, held, graph, pixel, click, pressed, released,
               toggled)
GPULAB_MEMBERS(PassTiming, name, depth, runs, ms, lowMs, highMs, bytes, isNode, guarded, whyVirtual, launchMs,
               whyNotRun, profile, operations)
GPULAB_MEMBERS(Peaks, bytes, operations)
GPULAB_MEMBERS(Timings, passes, total, wallMs, repeats, guarded)
GPULAB_MEMBERS(Benchmark, device, software, settings, peakReadRate, peaks, timings, openClDevice)
GPULAB_MEMBERS(ResourceInfo, name, typeName, isTexture, shape, lastWriter, primitiveVertices, levelOf, level)
GPULAB_MEMBERS(CaptureReport, pass, buffer, primitiveVertices, primitivesIn, primitivesOut, vertices,
               overflow)
GPULAB_MEMBERS(ListedName, name, type, note, where, depth, builtIn, used)
GPULAB_MEMBERS(ListedGroup, title, names)
GPULAB_MEMBERS(StageListing, title, where, facts, groups)
GPULAB_MEMBERS(PassInfo, name, where, isGraph, listings, isPredictable, entry, reads, writes, byName)
GPULAB_MEMBERS(Offer, label, table, name, json)
GPULAB_MEMBERS(GeneratedGlsl, name, where, text, origins)
GPULAB_MEMBERS(TaskInfo, id, title, goal, hints, place, find, where, points)
GPULAB_MEMBERS(LessonInfo, file, title, text, textFile, textFolder, hasSolution, params, render, views,
               passes, recorded, open, files, generated, prerequisites, tasks, resources, continuous,
               usesMouse, usesKeys, usesRender, persists, openClDevice, bareJson, profile, fullSize, entries,
               couldKeepState)
GPULAB_MEMBERS(LoadReport, fault, diagnostics, lesson, watched, refusedFolder, offers)

GPULAB_MEMBERS(Region, x, y, width, height, step)
GPULAB_MEMBERS(Patch, region, texels, valid)
GPULAB_MEMBERS(ChannelStatistics, min, max, sum, nonZero, histogram)
GPULAB_MEMBERS(Statistics, channels, nans, infinities, histogramLow, histogramHigh)
GPULAB_MEMBERS(Plot, first, count, bins, low, high)
GPULAB_MEMBERS(Selection, field, width, layer, axis, projects)
GPULAB_MEMBERS(Excerpt, image, detail, first, count, plotBins)
GPULAB_MEMBERS(ViewSummary, shape, width, height, statistics)
GPULAB_MEMBERS(Rows, first, elements)
GPULAB_MEMBERS(ViewUpdate, problem, summary, overview, detail, rows, plot)

GPULAB_MEMBERS(CheckRequest, path, original, unsaved, solution, profile, allowed, loopSeconds, seed, asAuthor,
               recordInto)
GPULAB_MEMBERS(CheckStep, request, task, step, seeksBadAccess)
GPULAB_MEMBERS(Evidence, probe, isTexture, yours, expected, index, field, skipped, sorted)
GPULAB_MEMBERS(SpeedResult, state, within, yoursMs, solutionMs, prediction, detail, where)
GPULAB_MEMBERS(TaskResult, id, title, verdict, fault, message, diagnostics, evidence, cases, casesPassed,
               speed, seconds, sanitizer, symptom, points)

GPULAB_MEMBERS(ViewRequest, probe, minus, selection, excerpt)
GPULAB_MEMBERS(SessionState, load, revision, resets, input, playing, views, held, pinned, pinnedIsSolution)
GPULAB_MEMBERS(Snapshot, answer, device, load, loadMs, frameErrors, frameMs, printed, timings, peaks, views,
               graphs, captures, symptom, frameWarnings, pinnedMs)
GPULAB_MEMBERS(Output, probe, file)
GPULAB_MEMBERS(Job, kind, load, frames, time, repeats, outputs, repeatSeconds, graph, pixel, simulation,
               stages, defines, background, card, impatient)
GPULAB_MEMBERS(Export, output)
GPULAB_MEMBERS(JobResult, fault, diagnostics, printed, benchmark, resources, devices, openCl, cuda, graphs,
               captures, kernelOutput, simulation, start, symptom, card)

template <class Archive>
void serialize(Archive&, Cancel&) {}
template <class Archive>
void serialize(Archive&, AskStart&) {}

GPULAB_MEMBERS(DispatchId, pass, run, node, level)
GPULAB_MEMBERS(DispatchInfo, id, groups, groupSize)
GPULAB_MEMBERS(SimRequest, goal, input, start, firstNan, mostGroups, probe, element, fieldOffset, fieldSize,
               dispatch, groupIndex, lane, endsAtBadAccess, impatient, mostThreads)
GPULAB_MEMBERS(SimResult, report, foundIn, writer, inspection, dispatch, note, dispatches, cancelled)
GPULAB_MEMBERS(SimProgress, dispatch, groupsDone, groups, soFar)

namespace sim {
GPULAB_MEMBERS(ThreadId, group, thread, groupIndex, lane, isPixel)
GPULAB_MEMBERS(Act, where, by, verb, node)
GPULAB_MEMBERS(Finding, kind, pass, variable, element, acts, message, count, intended)
GPULAB_MEMBERS(Coverage, pass, state, groupsRun, groupsAsked, where, reason, excused)
GPULAB_MEMBERS(SanitizerReport, findings, intendedRaces, coverage)
GPULAB_MEMBERS(Writer, pass, act, element, writes)
GPULAB_MEMBERS(Trace::Variable, name, layout, global, shared, copies, writtenFrom)
GPULAB_MEMBERS(Trace::Frame, function, where, variables)
GPULAB_MEMBERS(Trace::Change, variable, offset, bits)
GPULAB_MEMBERS(Trace::Step, stack, mask, changes, events)
GPULAB_MEMBERS(Trace, thread, groupSize, variables, stacks, masks, steps, finished, othersUntil, cut)
GPULAB_MEMBERS(AccessCost, requests, transactions, ideal, bankConflicts, ways)
GPULAB_MEMBERS(AccessPicture::Execution, offsets, size, cost, order, lowest, highest)
GPULAB_MEMBERS(AccessPicture::Line, where, variable, verb, shared, begin, end, cost, executionCount,
               executions)
GPULAB_MEMBERS(AccessPicture, groupIndex, threads, lines)
GPULAB_MEMBERS(Inspection, trace, picture)
GPULAB_MEMBERS(Profile::Line, where, ms, counts, calledMs)
GPULAB_MEMBERS(Profile, ms, counts, lines, whyUnknown)

template <class Archive>
void serialize(Archive& archive, Card& card) {
    archive(card.name, card.device, card.usualError, card.measuredMs);
    for (const CardFigure& figure : cardFigures())
        archive(card.*figure.member);
}

template <class Archive, class Enum, Enum last>
void serialize(Archive& archive, Tally<Enum, last>& tally) {
    archive(tally.values);
}
} // namespace sim

namespace {

template <class Message>
std::string toBytes(const Message& message) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(message);
    return std::move(stream).str();
}

/// Reads from memory that it does not own, where a string stream would copy.
struct MemoryBuffer : std::streambuf {
    explicit MemoryBuffer(std::string_view bytes) {
        char* start = const_cast<char*>(bytes.data());
        setg(start, start, start + bytes.size());
    }
};

template <class Message>
Message fromBytes(std::string_view bytes) {
    MemoryBuffer buffer(bytes);
    std::istream stream(&buffer);
    Message message;
    cereal::BinaryInputArchive{stream}(message);
    return message;
}

} // namespace

std::string encode(const Request& request) {
    return toBytes(request);
}
std::string encode(const Reply& reply) {
    return toBytes(reply);
}
Request decodeRequest(std::string_view bytes) {
    return fromBytes<Request>(bytes);
}
Reply decodeReply(std::string_view bytes) {
    return fromBytes<Reply>(bytes);
}

} // namespace gpulab
