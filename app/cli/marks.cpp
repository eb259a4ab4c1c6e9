#include "cli/marks.h"

#include "formats/data_file.h"

#include <fmt/format.h>
#include <numeric>

namespace gpulab {
namespace {

bool isJudged(const TaskResult& task) {
    return task.verdict == Verdict::Passed || task.verdict == Verdict::Failed;
}

bool isMarked(const CheckReport& report) {
    return report.problems.empty() && std::ranges::all_of(report.tasks, isJudged);
}

double pointsEarned(const TaskResult& task) {
    return task.verdict == Verdict::Passed ? task.points : 0;
}

template <class Points>
double totalOf(const CheckReport& report, Points points) {
    double total = 0;
    for (const TaskResult& task : report.tasks)
        total += std::invoke(points, task);
    return total;
}

Names taskIdsOf(const std::vector<CheckReport>& reports) {
    Names ids;
    for (const CheckReport& report : reports)
        for (const TaskResult& task : report.tasks)
            if (!contains(ids, task.id))
                ids.push_back(task.id);
    return ids;
}

const TaskResult* taskOf(const CheckReport& report, const std::string& id) {
    const auto task = std::ranges::find(report.tasks, id, &TaskResult::id);
    return task == report.tasks.end() ? nullptr : &*task;
}

std::string whyNotMarked(const CheckReport& report) {
    if (!report.problems.empty())
        return "not marked: " + report.problems[0].message;
    const auto task = std::ranges::find_if_not(report.tasks, isJudged);
    return fmt::format("not marked: task '{}': {}", task->id, task->message);
}

} // namespace

std::string marksCsv(const std::vector<CheckReport>& reports) {
    const Names ids = taskIdsOf(reports);
    // The mark tells Excel that names are UTF-8.
    std::string text = "\xef\xbb\xbfsubmission";
    for (const std::string& id : ids)
        text += "," + csvCell(id);
    text += ",total,out of,note\n";
    for (const CheckReport& report : reports) {
        text += csvCell(report.path);
        for (const std::string& id : ids) {
            const TaskResult* task = taskOf(report, id);
            text += task && isJudged(*task) ? fmt::format(",{:g}", pointsEarned(*task)) : ",";
        }
        text += isMarked(report) ? fmt::format(",{:g},{:g},\n", totalOf(report, pointsEarned),
                                               totalOf(report, &TaskResult::points))
                                 : fmt::format(",,,{}\n", csvCell(whyNotMarked(report)));
    }
    return text;
}

std::string classSummary(const std::vector<CheckReport>& reports) {
    std::vector<double> totals;
    std::string unmarked;
    for (const CheckReport& report : reports)
        if (isMarked(report))
            totals.push_back(totalOf(report, pointsEarned));
        else
            unmarked += fmt::format("  {}: {}\n", report.path, whyNotMarked(report));
    std::string text = fmt::format("Marked {} of {}", totals.size(), reports.size());
    if (!totals.empty())
        text += fmt::format(". Points: lowest {:g}, mean {:.3g}, highest {:g}", std::ranges::min(totals),
                            std::reduce(totals.begin(), totals.end()) / static_cast<double>(totals.size()),
                            std::ranges::max(totals));
    text += "\n";
    for (const std::string& id : taskIdsOf(reports)) {
        const auto count = [&](Verdict verdict) {
            return std::ranges::count_if(reports, [&](const CheckReport& report) {
                const TaskResult* task = taskOf(report, id);
                return task && task->verdict == verdict;
            });
        };
        text +=
            fmt::format("  {}: {} passed, {} failed\n", id, count(Verdict::Passed), count(Verdict::Failed));
    }
    return text + unmarked;
}

} // namespace gpulab
