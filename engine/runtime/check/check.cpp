#include "runtime/check/check.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/scope_exit.h"
#include "lesson/pass_language.h"
#include "runtime/check/answers.h"
#include "runtime/check/compare.h"
#include "runtime/check/speed_goal.h"
#include "runtime/check/submission.h"
#include "runtime/check/trial.h"
#include "runtime/debug/simulation.h"
#include "runtime/devices.h"
#include "runtime/lesson_scope.h"

#include <cmath>
#include <utility>

namespace gpulab {
namespace {

/// A learner's loop gets this many times what the whole solution took, and at least so many seconds.
constexpr double loopPatience = 20;
constexpr double fewestLoopSeconds = 3;
constexpr double solutionLoopSeconds = 25;

std::string nameOf(const Probe& probe) {
    return probe.resource + (probe.after.empty() ? "" : fmt::format(" after '{}'", probe.after)) +
           (probe.iteration < 0 ? "" : fmt::format(" (iteration {})", probe.iteration));
}

std::string uncheckedText(const sim::SanitizerReport& report) {
    Names parts;
    for (const sim::Coverage& pass : report.coverage)
        if (pass.state != sim::Coverage::State::Complete)
            parts.push_back(fmt::format("pass '{}': {}", pass.pass, toString(pass)));
    return "for races and other faults, " + join(parts, "; ");
}

std::optional<Mismatch> compareLaunches(const GraphReport::Node& yours, const GraphReport::Node& expected) {
    if (yours.launch != expected.launch)
        return Mismatch{fmt::format(R"(its launch is "{}", expected "{}")", hlsl::nameOf(yours.launch),
                                    hlsl::nameOf(expected.launch))};
    if (yours.groups == expected.groups)
        return std::nullopt;
    return Mismatch{fmt::format("the number of {} is {}, expected {}",
                                yours.launch == hlsl::Launch::Thread ? "threads" : "groups",
                                formatCount(yours.groups), formatCount(expected.groups))};
}

bool comparesWithSolution(const CaseSpec& input) {
    return std::ranges::any_of(input.compare, [](const CompareSpec& each) { return each.values.empty(); });
}

/// One step of one task.
class Checker {
public:
    Checker(const CheckRequest& request, const Submission& submission, const CaseSpec& input,
            Devices& devices)
        : request_(request), submission_(submission), input_(input), devices_(devices) {}

    std::string whyVirtual;        ///< As in LoadRequest.
    std::optional<Answers> packed; ///< In place of the solution.
    Answers recorded;

    /// Whether what runs now is the learner's, so that an error is theirs.
    bool learnersTurn() const { return learnersTurn_; }

    bool holds(const Expression& condition) const {
        Lesson lesson = submission_.yours;
        for (const auto& [name, value] : input_.params)
            if (Param* param = findNamed(lesson.params, name))
                assign(*param, value);
        LessonScope scope(lesson, devices_);
        scope.measure = [](auto&&, auto&&) { return std::nullopt; };
        return condition.evaluate(scope) != 0;
    }

    /// The sanitizer goes first: a fault may crash the driver, or give a different wrong result each time.
    TaskResult runCase() {
        if (!input_.clean)
            return compareResults();
        sim::SanitizerReport report = sanitizeAfterLoopGuard();
        if (report.findings.empty())
            refuseNeedlessRaces(report);
        TaskResult result;
        if (!report.findings.empty())
            result = resultOfFindings(report);
        else if (!input_.compare.empty())
            result = compareResults();
        else if (!report.complete() && std::ranges::all_of(report.coverage, [](const sim::Coverage& pass) {
                     return pass.groupsRun == 0;
                 }))
            result = {.verdict = Verdict::NotChecked, .message = uncheckedText(report)};
        result.sanitizer = report;
        return result;
    }

    TaskResult compareResults() {
        std::vector<Trial::Reading> expected(input_.compare.size());
        if (packed && !packed->readings.empty()) {
            learnersTurn_ = false;
            if (packed->readings.size() != expected.size())
                failInput({submission_.answers}, "the check has changed since the lesson was packed");
            expected = std::move(packed->readings);
            solutionSeconds_ = packed->seconds;
        } else if (input_.fresh || comparesWithSolution(input_)) {
            const std::unique_ptr<Trial> solution = runSolution(true);
            for (std::size_t i = 0; i < expected.size(); ++i)
                expected[i] = solution->read(input_.compare[i]);
            recorded.seconds = solutionSeconds_;
            if (!request_.recordInto.empty())
                recorded.readings = expected;
        }
        const std::unique_ptr<Trial> yours = runYours(true);
        for (std::size_t i = 0; i < expected.size(); ++i)
            if (const std::optional<Mismatch> mismatch = compare(*yours, input_.compare[i], expected[i]))
                return {.verdict = Verdict::Failed,
                        .fault = Fault::Kernel,
                        .message =
                            inCase(input_.label, nameOf(input_.compare[i].probe) + ": " + mismatch->message),
                        .evidence = mismatch->evidence};
        return {};
    }

    TaskResult runSpeedGoal(const SpeedSpec& goal) {
        checkCounterNames(goal);
        std::optional<SpeedResult> speed =
            goal.within > 0 && !packed && request_.recordInto.empty() ? measureSpeed(goal) : std::nullopt;
        if (!speed || speed->state == SpeedResult::State::Missed || !goal.bounds.empty()) {
            // Always the same card, so that marks do not depend on the machine.
            const sim::Card card = sim::loadCard(sim::defaultCardName);
            Devices model(card, devices_.wanted());
            model.onActivity = devices_.onActivity;
            sim::Profile solution =
                packed ? sim::Profile{} : *runSolution(false, nullptr, &model)->timeOnce(goal.pass).profile;
            solutionSeconds_ = packed ? packed->seconds : solutionSeconds_;
            recorded = {.predictedMs = solution.ms.sum(), .seconds = solutionSeconds_};
            const sim::Profile yours = *runYours(false, nullptr, &model)->timeOnce(goal.pass).profile;
            if (packed && yours.ms.sum() > 0)
                solution.ms.add(yours.ms, packed->predictedMs / yours.ms.sum());
            if (!speed) {
                speed = compareSpeed(yours, solution, goal.within);
                speed->prediction = labelOf(card);
            }
            judgeCounters(goal, yours, solution, *speed);
            // Else a kernel that is too slow even to follow would pass.
            if (speed->state == SpeedResult::State::Skipped && solution.isKnown())
                return {.verdict = Verdict::NotChecked,
                        .message = inCase(input_.label, toString(*speed)),
                        .speed = speed};
        }
        TaskResult result{.speed = speed};
        if (result.speed->state == SpeedResult::State::Missed) {
            result.verdict = Verdict::Failed;
            result.fault = Fault::Kernel;
            result.message = inCase(input_.label, "right, but too slow: " + toString(*result.speed));
        }
        return result;
    }

    TaskResult findBadAccess() {
        const sim::SanitizerReport report = sanitize({.endsAtBadAccess = true, .impatient = true});
        return report.findings.empty() ? TaskResult{} : resultOfFindings(report);
    }

private:
    /// Nothing unless a GPU runs the passes.
    std::optional<SpeedResult> measureSpeed(const SpeedSpec& goal) {
        const std::vector<const PassSpec*> passes = allPasses(submission_.yours.passes);
        const bool hasCuda = std::ranges::any_of(
            passes, [](const PassSpec* pass) { return runsC(*pass) && !runsOpenCl(*pass); });
        if (devices_.info().software || (hasCuda && devices_.cuda().info().software))
            return std::nullopt;
        const std::unique_ptr<Trial> solution = runSolution(false);
        if ((solution->usesOpenCl() && devices_.openCl()->info().software) || solution->usedVirtualGpu())
            return std::nullopt;
        solution->timeOnce(goal.pass);
        // A loop may be endless at this size only.
        runYours(true);
        return compareSpeed(*runYours(false), *solution, goal.pass, goal.within);
    }

    TaskResult resultOfFindings(const sim::SanitizerReport& report) const {
        TaskResult result = resultOfError(
            {Fault::Kernel, sim::toDiagnostics(sim::SanitizerReport{report.findings})}, true, input_.label);
        result.sanitizer = report;
        return result;
    }

    sim::SanitizerReport sanitize(const SimRequest& request) {
        Simulation simulation(request, devices_);
        try {
            runYours(true, &simulation);
        } catch (const SimulationEnded&) {
            return simulation.result().report;
        } catch (const Error&) {
            if (simulation.result().report.findings.empty())
                throw;
        }
        return simulation.result().report;
    }

    /// A simulator takes far longer over an endless loop than the driver's guard does.
    sim::SanitizerReport sanitizeAfterLoopGuard() {
        const sim::SanitizerReport report = sanitize({.impatient = true});
        const bool gaveUp =
            std::ranges::count(report.coverage, sim::Coverage::State::GaveUp, &sim::Coverage::state) > 0;
        return gaveUp && report.findings.empty() ? sanitize({}) : report;
    }

    /// Else a comment would pass any task about a race.
    void refuseNeedlessRaces(sim::SanitizerReport& report) {
        const auto passesOf = [](const std::vector<sim::Finding>& races) {
            Names passes;
            for (const sim::Finding& race : races)
                passes.push_back(race.pass);
            return passes;
        };
        recorded.racingPasses = passesOf(report.intendedRaces);
        if (report.intendedRaces.empty() || request_.solution || !(submission_.hasSolution || packed))
            return;
        Simulation simulation({}, devices_);
        if (!packed)
            runSolution(true, &simulation);
        const Names meant =
            packed ? packed->racingPasses : passesOf(simulation.result().report.intendedRaces);
        for (sim::Finding& race : std::exchange(report.intendedRaces, {})) {
            race.intended = contains(meant, race.pass);
            if (!race.intended)
                race.message += ". A comment does not excuse it, since this task needs no race";
            report.add(std::move(race));
        }
    }

    std::unique_ptr<Trial> runSolution(bool guard, Simulation* simulation = nullptr,
                                       Devices* model = nullptr) {
        learnersTurn_ = false;
        if (!submission_.hasSolution)
            failInput({submission_.solution.file},
                      "the check needs the solution, and the lesson has no solution/ folder");
        const double start = now();
        const ScopeExit noteTime([&] { solutionSeconds_ = now() - start; });
        return std::make_unique<Trial>(
            submission_.solution,
            LoadRequest{.solution = true,
                        .unsaved = request_.unsaved,
                        .guard = guard,
                        .allowed = request_.allowed,
                        .loopLimit = {std::max(request_.loopSeconds, solutionLoopSeconds)},
                        .whyVirtual = whyVirtual},
            input_, model ? *model : devices_, simulation);
    }

    std::unique_ptr<Trial> runYours(bool guard, Simulation* simulation = nullptr, Devices* model = nullptr) {
        learnersTurn_ = true;
        const double patience =
            std::clamp(std::ceil(loopPatience * solutionSeconds_), fewestLoopSeconds, solutionLoopSeconds);
        const LoopLimit limit{.seconds = request_.loopSeconds > 0 ? request_.loopSeconds : patience,
                              .remedy = "If it is only slow, 'gpulab check --timeout' allows more"};
        return std::make_unique<Trial>(submission_.yours,
                                       LoadRequest{.solution = request_.solution,
                                                   .unsaved = request_.unsaved,
                                                   .guard = guard,
                                                   .profile = request_.profile,
                                                   .allowed = request_.allowed,
                                                   .loopLimit = limit,
                                                   .whyVirtual = whyVirtual},
                                       input_, model ? *model : devices_, simulation);
    }

    std::optional<Mismatch> compare(Trial& trial, const CompareSpec& spec, Trial::Reading& expected) {
        Trial::Reading yours = trial.read(spec);
        if (!spec.values.empty()) {
            learnersTurn_ = false;
            if (yours.node)
                failInput(spec.where, "a node is compared with the solution's, so it takes no \"values\"");
            if (yours.records)
                failInput(spec.where, "this edge's records can only be counted, so it takes no \"values\"");
            const Data stated = trial.stated(spec, yours.data.shape);
            expected = {input_.fresh ? slice(expected.data, 0, stated.shape.count) : stated};
            learnersTurn_ = true;
            // Values may state just the start of a resource.
            if (!spec.count && !spec.unordered)
                yours.data = slice(yours.data, 0, expected.data.shape.count);
        }
        if (yours.node.has_value() != expected.node.has_value())
            return Mismatch{expected.node ? "expected a node of this name" : "expected no node of this name"};
        if (yours.node)
            return compareLaunches(*yours.node, *expected.node);
        if (!yours.records && !expected.records)
            return compareData(
                yours.data, expected.data,
                packed && spec.values.empty() ? allowingForRounding(spec, expected.data.shape.element) : spec,
                yours.isTexture);
        const std::size_t got = yours.records.value_or(yours.data.shape.count);
        const std::size_t wanted = expected.records.value_or(expected.data.shape.count);
        if (got == wanted)
            return std::nullopt;
        return Mismatch{
            fmt::format("the number of records is {}, expected {}", formatCount(got), formatCount(wanted))};
    }

    const CheckRequest& request_;
    const Submission& submission_;
    const CaseSpec& input_;
    Devices& devices_;
    bool learnersTurn_ = false;
    double solutionSeconds_ = 0;
};

} // namespace

void noteUnchecked(TaskResult& result) {
    if (result.verdict != Verdict::Passed || !result.sanitizer || result.sanitizer->complete())
        return;
    using State = sim::Coverage::State;
    result.message = uncheckedText(*result.sanitizer);
    for (const sim::Coverage& pass : result.sanitizer->coverage)
        if (pass.state != State::Complete && pass.state != State::NotChecked)
            result.verdict = Verdict::NotChecked;
}

std::string inCase(const std::string& label, const std::string& text) {
    return label.empty() ? text : fmt::format("with {}: {}", label, text);
}

TaskResult resultOfError(const Error& error, bool learners, const std::string& label) {
    Diagnostic first = error.diagnostics().at(0);
    const std::string place =
        first.where.line > 0 ? fmt::format("{}:{}: ", fileNameOf(first.where.file), first.where.line) : "";
    const Fault fault = error.fault() == Fault::Device ? Fault::Device
                        : learners                     ? Fault::Kernel
                                                       : Fault::Input;
    return {.verdict = learners ? Verdict::Failed : Verdict::Broken,
            .fault = fault,
            .message =
                (learners ? "" : "the check itself cannot run: ") + inCase(label, place + first.message),
            .diagnostics = error.diagnostics(),
            .symptom = error.symptom()};
}

TaskResult checkStep(const CheckRequest& request, const std::string& task, std::size_t step, Devices& devices,
                     bool seeksBadAccess) {
    const Submission submission(request);
    const CheckSpec& check = *submission.task(task).check;
    if (step >= check.steps())
        failInput({submission.yours.file}, "the task changed while it was being checked");
    const bool timing = step == check.cases.size();
    const CaseSpec& input = timing ? check.speed->input : check.cases[step];
    Checker checker(request, submission, input, devices);
    checker.whyVirtual = whyVirtualFor(check.when, devices.info());

    const auto tell = devices.onActivity;
    const ScopeExit restore([&] { devices.onActivity = tell; });
    devices.onActivity = [&](const std::string& what, const Location& where) {
        tell(checker.learnersTurn() ? what : what + std::string(ofTheSolution), where);
    };
    try {
        if (check.when && !checker.holds(*check.when))
            return {.verdict = Verdict::NotChecked,
                    .message = fmt::format("it can be checked only on a machine where '{}' holds",
                                           check.when->text())};
        if (submission.hasSolution && comparesWithSolution(input))
            submission.requireSolved(submission.task(task).info);
        const std::string stem = fmt::format("{}-{}", task, step + 1);
        if (!submission.answers.empty())
            checker.packed =
                readAnswers(joinPath(submission.answers, stem), Boundary(folderOf(submission.answers), {}));
        if (seeksBadAccess)
            return checker.findBadAccess();
        TaskResult result = timing ? checker.runSpeedGoal(*check.speed) : checker.runCase();
        if (request.solution && !request.recordInto.empty()) {
            makeFolders(request.recordInto);
            writeAnswers(joinPath(request.recordInto, stem), checker.recorded);
        }
        return result;
    } catch (const Error& error) {
        if (error.fault() == Fault::Device && !checker.learnersTurn())
            return {.verdict = Verdict::NotChecked,
                    .fault = Fault::Device,
                    .message = error.diagnostics().at(0).message};
        return resultOfError(error, checker.learnersTurn(), input.label);
    }
}

} // namespace gpulab
