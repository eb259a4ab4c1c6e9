#include "cli/check_report.h"

#include "cli/output.h"
#include "editor/utf8.h"
#include "runtime/check/compare.h"

namespace gpulab {
namespace {

/// The length of the UTF-8 character at the start of the text; 0 if it is none that XML allows.
std::size_t xmlCharacterBytes(std::string_view text) {
    const auto [code, length] = characterAt(text, 0);
    const bool broken = code == replacementCharacter && length == 1;
    const bool control = code < ' ' && code != '\n' && code != '\t';
    return broken || control || code == 0xfffe || code == 0xffff ? 0 : length;
}

std::string xmlText(std::string_view text) {
    std::string escaped;
    while (!text.empty()) {
        const std::size_t length = xmlCharacterBytes(text);
        if (length == 0)
            escaped += "\xef\xbf\xbd";
        else if (contains(std::string_view("&<>\"\n\t"), text[0]))
            escaped += fmt::format("&#{};", static_cast<int>(text[0]));
        else
            escaped += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return escaped;
}

/// JUnit's tags are "failure", "error" and "skipped".
struct JunitCase {
    std::string name;
    std::string tag;
    std::string message;
    Diagnostics details;
    double seconds = 0;
};

std::vector<JunitCase> junitCases(const CheckReport& report) {
    std::vector<JunitCase> cases;
    if (!report.problems.empty())
        cases.push_back({"lesson", "error", toString(report.problems[0]), report.problems});
    for (const TaskResult& task : report.tasks) {
        const char* tag =
            std::array{"", "failure", "skipped", "error"}.at(static_cast<std::size_t>(task.verdict));
        cases.push_back({task.id, tag, task.message, task.diagnostics, task.seconds});
        if (task.speed && task.speed->state == SpeedResult::State::Skipped)
            cases.push_back({task.id + " (speed)", "skipped", toString(*task.speed)});
        if (task.verdict == Verdict::Passed && task.sanitizer && !task.sanitizer->complete())
            cases.push_back({task.id + " (clean)", "skipped", task.message});
    }
    return cases;
}

std::string junitCounts(const std::vector<JunitCase>& cases) {
    const auto count = [&](const char* tag) { return std::ranges::count(cases, tag, &JunitCase::tag); };
    double seconds = 0;
    for (const JunitCase& each : cases)
        seconds += each.seconds;
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", cases.size(),
                       count("failure"), count("error"), seconds);
}

std::string junitElement(const JunitCase& test, const std::string& suite) {
    const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")",
                                          xmlText(suite), xmlText(test.name), test.seconds);
    if (test.tag.empty())
        return start + "/>\n";
    std::string details;
    for (const Diagnostic& diagnostic : test.details)
        details += xmlText(toString(diagnostic)) + "\n";
    return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", start, test.tag,
                       xmlText(test.message), details);
}

Json taskJson(const TaskResult& task) {
    Json json = Json::object();
    json.set("id", task.id)
        .set("title", task.title)
        .set("result", toString(task.verdict))
        .set("message", task.message)
        .set("points", task.verdict == Verdict::Passed ? task.points : 0)
        .set("out_of", task.points);
    json.set("cases", task.cases).set("cases_passed", task.casesPassed).set("seconds", task.seconds);
    json.set("diagnostics", toJson(task.diagnostics));
    if (task.sanitizer)
        json.set("sanitizer", sim::toJson(*task.sanitizer));
    if (!task.speed)
        return json;
    Json speed = Json::object();
    speed.set("result",
              std::array{"met", "missed", "skipped"}.at(static_cast<std::size_t>(task.speed->state)));
    speed.set("within", task.speed->within);
    if (task.speed->state != SpeedResult::State::Skipped)
        speed.set("median_ms", task.speed->yoursMs)
            .set("solution_median_ms", task.speed->solutionMs)
            .set("predicted", !task.speed->prediction.empty());
    if (task.speed->where.line > 0)
        speed.set("file", task.speed->where.file).set("line", task.speed->where.line);
    return json.set("speed", speed);
}

} // namespace

std::size_t CheckReport::count(Verdict verdict) const {
    return std::ranges::count(tasks, verdict, &TaskResult::verdict);
}

Fault statusOf(std::span<const CheckReport> reports) {
    Fault worst = Fault::None;
    bool fallsShort = false;
    for (const CheckReport& report : reports) {
        worst = std::max(worst, report.fault);
        fallsShort |= std::ranges::any_of(report.tasks, &TaskResult::fallsShort);
    }
    return worst == Fault::None && fallsShort ? Fault::Unchecked : worst;
}

std::string reportText(const TaskResult& task) {
    std::string text = fmt::format("  {:<11}  {}: {}\n", toString(task.verdict), task.id, task.title);
    const bool tellsSpeed = task.speed && task.verdict == Verdict::Passed;
    for (const std::string& detail : {task.message, tellsSpeed ? toString(*task.speed) : ""})
        if (!detail.empty())
            text += fmt::format("{:15}{}\n", "", detail);
    for (const std::string& row : task.evidence ? evidenceRows(*task.evidence) : Names{})
        text += fmt::format("{:17}{}\n", "", row);
    return text;
}

std::string summaryText(const CheckReport& report) {
    if (!report.problems.empty())
        return "could not be checked: " + report.problems[0].message;
    std::string text = fmt::format("{} of {} passed", report.count(Verdict::Passed), report.tasks.size());
    for (const Verdict verdict : {Verdict::Failed, Verdict::NotChecked, Verdict::Broken})
        if (report.count(verdict) > 0)
            text += fmt::format(", {} {}", report.count(verdict), toString(verdict));
    const auto isInPart = [](const TaskResult& task) {
        return task.verdict == Verdict::Passed && task.fallsShort();
    };
    if (const auto inPart = std::ranges::count_if(report.tasks, isInPart); inPart > 0)
        text += fmt::format("; {} checked only in part", inPart);
    return text;
}

Json toJson(const std::vector<CheckReport>& reports) {
    Json submissions = Json::array();
    for (const CheckReport& report : reports) {
        Json tasks = Json::array();
        for (const TaskResult& task : report.tasks)
            tasks.add(taskJson(task));
        submissions.add(Json::object()
                            .set("path", report.path)
                            .set("lesson", report.lessonFile)
                            .set("seed", report.seed)
                            .set("ok", statusOf({&report, 1}) == Fault::None)
                            .set("passed", report.count(Verdict::Passed))
                            .set("diagnostics", toJson(report.problems))
                            .set("tasks", tasks));
    }
    return Json::object().set("ok", statusOf(reports) == Fault::None).set("submissions", submissions);
}

std::string junitXml(const std::vector<CheckReport>& reports) {
    std::vector<JunitCase> all;
    std::string suites;
    for (const CheckReport& report : reports) {
        const std::vector<JunitCase> cases = junitCases(report);
        suites += fmt::format("  <testsuite name=\"{}\" {} skipped=\"{}\">\n", xmlText(report.path),
                              junitCounts(cases), std::ranges::count(cases, "skipped", &JunitCase::tag));
        suites += fmt::format("    <properties><property name=\"lesson\" value=\"{}\"/></properties>\n",
                              xmlText(report.lessonFile));
        for (const JunitCase& test : cases)
            suites += junitElement(test, report.path);
        suites += "  </testsuite>\n";
        all.insert(all.end(), cases.begin(), cases.end());
    }
    return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n{}</testsuites>\n",
                       junitCounts(all), suites);
}

} // namespace gpulab
