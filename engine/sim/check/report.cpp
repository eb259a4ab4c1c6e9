#include "sim/check/report.h"

#include "base/json.h"
#include "sim/kernel.h"

namespace gpulab::sim {
namespace {

std::string coordinates(const std::array<std::uint32_t, 3>& id) {
    if (id[2] != 0)
        return fmt::format("({}, {}, {})", id[0], id[1], id[2]);
    return id[1] != 0 ? fmt::format("({}, {})", id[0], id[1]) : std::to_string(id[0]);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", formatCount(count), count == 1 ? one : many);
}

Json toJson(const Finding& finding) {
    Json acts = Json::array();
    for (const Act& act : finding.acts) {
        Json entry = Json::object()
                         .set("file", act.where.file)
                         .set("line", act.where.line)
                         .set("does", act.verb)
                         .set("group", Json::arrayOf(act.by.group))
                         .set("thread", Json::arrayOf(act.by.thread));
        if (!act.node.empty())
            entry.set("node", act.node);
        acts.add(std::move(entry));
    }
    return Json::object()
        .set("kind", toString(finding.kind))
        .set("pass", finding.pass)
        .set("file", finding.where().file)
        .set("line", finding.where().line)
        .set("variable", finding.variable)
        .set("element", finding.element)
        .set("count", finding.count)
        .set("message", finding.message)
        .set("accesses", std::move(acts));
}

Json toJson(const std::vector<Finding>& findings) {
    Json list = Json::array();
    for (const Finding& finding : findings)
        list.add(toJson(finding));
    return list;
}

} // namespace

/// Which of a race's two lines came first is an accident of the order of running.
bool repeats(const Finding& a, const Finding& b) {
    if (a.kind != b.kind || a.pass != b.pass || a.variable != b.variable)
        return false;
    return (a.where() == b.where() && a.acts.back().where == b.acts.back().where) ||
           (a.where() == b.acts.back().where && a.acts.back().where == b.where());
}

ThreadId threadIdOf(std::uint64_t groupIndex, std::uint32_t lane, const Uint3& groups, const Uint3& groupSize,
                    bool isPixel) {
    const Uint3 group = coordinatesOf(groupIndex, groups), inTile = pixelInTile(lane);
    return {group,
            isPixel ? Uint3{group[0] * tileSide + inTile[0], group[1] * tileSide + inTile[1], 0}
                    : coordinatesOf(lane, groupSize),
            groupIndex, lane, isPixel};
}

std::string toString(const ThreadId& id) {
    if (id.isPixel)
        return fmt::format("pixel ({}, {})", id.thread[0], id.thread[1]);
    return fmt::format("thread {} of group {}", coordinates(id.thread), coordinates(id.group));
}

const char* toString(FindingKind kind) {
    constexpr std::array names{
        "out-of-bounds", "race",        "unwritten", "divergent-barrier", "division-by-zero", "nan",
        "wrong-mask",    "bad-pointer", "assert"};
    return names.at(static_cast<std::size_t>(kind));
}

const char* toString(Coverage::State state) {
    constexpr std::array names{"complete", "partial", "gave-up", "unsupported", "not-checked"};
    return names.at(static_cast<std::size_t>(state));
}

std::string toString(const Coverage& coverage) {
    const std::string all = counted(coverage.groupsAsked, "group", "groups");
    const std::string part = fmt::format("checked {} of {}", formatCount(coverage.groupsRun), all);
    const std::string reason = coverage.reason.empty() ? "" : ": " + coverage.reason;
    switch (coverage.state) {
    case Coverage::State::Complete: return "checked " + all;
    case Coverage::State::Partial: return (coverage.groupsAsked == 0 ? "not checked" : part) + reason;
    case Coverage::State::GaveUp:
        return part + (reason.find("gave up") == std::string::npos ? ", then gave up" : "") + reason;
    default: return (coverage.groupsRun == 0 ? "not checked" : part) + reason;
    }
}

void SanitizerReport::add(Finding finding) {
    std::vector<Finding>& list = finding.intended ? intendedRaces : findings;
    const auto known = std::ranges::find_if(list, [&](const Finding& old) { return repeats(old, finding); });
    if (known == list.end())
        list.push_back(std::move(finding));
    else
        known->count += finding.count;
}

void SanitizerReport::add(const Coverage& more) {
    const auto known = std::ranges::find(coverage, more.pass, &Coverage::pass);
    if (known == coverage.end()) {
        coverage.push_back(more);
        return;
    }
    known->excused = !known->fallsShort() && !more.fallsShort();
    known->groupsRun += more.groupsRun;
    known->groupsAsked += more.groupsAsked;
    if (more.state > known->state) {
        known->state = more.state;
        known->where = more.where;
        known->reason = more.reason;
    }
}

void SanitizerReport::add(const SanitizerReport& more) {
    for (const auto* list : {&more.findings, &more.intendedRaces})
        for (const Finding& finding : *list)
            add(finding);
    for (const Coverage& pass : more.coverage)
        add(pass);
}

void SanitizerReport::notChecked(std::string pass, std::string reason, Location where) {
    add(Coverage{.pass = std::move(pass),
                 .state = Coverage::State::NotChecked,
                 .where = std::move(where),
                 .reason = std::move(reason)});
}

bool SanitizerReport::fallsShort() const {
    return std::ranges::any_of(coverage, &Coverage::fallsShort);
}

bool SanitizerReport::complete() const {
    return std::ranges::all_of(coverage,
                               [](const Coverage& pass) { return pass.state == Coverage::State::Complete; });
}

Diagnostics toDiagnostics(const Finding& finding) {
    const std::string times = finding.count > 1 ? fmt::format(" ({} times)", formatCount(finding.count)) : "";
    if (finding.intended)
        return {{Severity::Note, finding.where(),
                 fmt::format("the race on {} is declared as intended{}", finding.variable, times)}};
    Diagnostics list{{Severity::Error, finding.where(), finding.message + times}};
    if (const Act& other = finding.acts.back(); other.where != finding.where())
        list.push_back({Severity::Note, other.where,
                        fmt::format("the other access: {} {} {} here", toString(other.by), other.verb,
                                    finding.element)});
    return list;
}

Diagnostics toDiagnostics(const SanitizerReport& report) {
    Diagnostics list;
    for (const auto* findings : {&report.findings, &report.intendedRaces})
        for (const Finding& finding : *findings)
            std::ranges::move(toDiagnostics(finding), std::back_inserter(list));
    for (const Coverage& pass : report.coverage)
        if (pass.state != Coverage::State::Complete)
            list.push_back(
                {Severity::Warning, pass.where, fmt::format("pass '{}': {}", pass.pass, toString(pass))});
    return list;
}

std::string summary(const SanitizerReport& report) {
    std::size_t partly = 0;
    std::size_t unchecked = 0;
    for (const Coverage& pass : report.coverage)
        if (pass.state != Coverage::State::Complete)
            ++(pass.groupsRun == 0 ? unchecked : partly);
    const std::size_t checked = report.coverage.size() - unchecked;

    std::string text =
        report.findings.empty() ? "no findings" : counted(report.findings.size(), "finding", "findings");
    if (checked > 0)
        text += " in " + counted(checked, "pass", "passes");
    else if (report.findings.empty())
        text = "nothing was checked";
    if (!report.intendedRaces.empty())
        text += "; " + counted(report.intendedRaces.size(), "intended race", "intended races");
    if (partly > 0)
        text += fmt::format("; {} checked only in part", counted(partly, "pass", "passes"));
    if (unchecked > 0)
        text += fmt::format("; {} not checked", counted(unchecked, "pass", "passes"));
    return text;
}

Json toJson(const SanitizerReport& report) {
    Json passes = Json::array();
    for (const Coverage& pass : report.coverage)
        passes.add(Json::object()
                       .set("pass", pass.pass)
                       .set("state", toString(pass.state))
                       .set("groups_run", pass.groupsRun)
                       .set("groups", pass.groupsAsked)
                       .set("reason", pass.reason));
    return Json::object()
        .set("clean", report.clean())
        .set("findings", toJson(report.findings))
        .set("intended_races", toJson(report.intendedRaces))
        .set("coverage", std::move(passes));
}

bool declaresRace(std::string_view line) {
    const std::size_t comment = std::min(line.find("//"), line.find("/*"));
    return line.find("gpulab: race", comment) != std::string_view::npos;
}

} // namespace gpulab::sim
