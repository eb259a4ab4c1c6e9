// Every task of every shipped lesson fails on its starter and passes on its solution.
#include "lesson/catalog.h"
#include "lesson_run.h"
#include "runtime/build/describe.h"
#include "runtime/check/check.h"
#include "runtime/check/submission.h"

#include <gtest/gtest.h>

namespace gpulab::test {
namespace {

/// The first case that does not pass. Speed goals have a test of their own.
TaskResult checkCases(const CheckRequest& request, const TaskSpec& task) {
    for (std::size_t step = 0; step < task.check->cases.size(); ++step)
        if (TaskResult result = checkStep(request, task.info.id, step, sharedDevice());
            result.verdict != Verdict::Passed)
            return result;
    return {};
}

class ShippedTasks : public testing::TestWithParam<std::string> {};

TEST_P(ShippedTasks, FailOnTheStarterAndPassOnTheSolution) {
    const Lesson lesson = Submission({GetParam()}).yours;
    EXPECT_GE(lesson.tasks.size(), 3U);
    EXPECT_LE(lesson.tasks.size(), 6U);

    Sources sources(lesson.folder, false);
    Diagnostics diagnostics;
    for (const TaskInfo& task : describeLesson(lesson, sources, diagnostics).tasks) {
        EXPECT_NE(task.goal, "") << task.id;
        EXPECT_FALSE(task.hints.empty()) << task.id;
        EXPECT_GT(task.place.line, 0) << "the place of " << task.id << " is not found";
    }

    Names unchecked;
    for (const TaskSpec& task : lesson.tasks) {
        SCOPED_TRACE(task.info.id);
        const TaskResult starter = checkCases({GetParam()}, task);
        if (starter.verdict == Verdict::NotChecked) {
            unchecked.push_back(task.info.id + ": " + starter.message);
            continue;
        }
        EXPECT_STREQ(toString(starter.verdict), "failed") << starter.message;
        const bool byFinding = starter.sanitizer && !starter.sanitizer->findings.empty();
        EXPECT_TRUE(byFinding || starter.diagnostics.empty())
            << "neither by a wrong result nor by a finding: " << starter.message;
        const TaskResult solved = checkCases({.path = GetParam(), .solution = true}, task);
        EXPECT_STREQ(toString(solved.verdict), "passed") << solved.message;
    }
    if (!unchecked.empty())
        GTEST_SKIP() << "the other tasks were checked, but not\n" << join(unchecked, "\n");
}

INSTANTIATE_TEST_SUITE_P(, ShippedTasks, testing::ValuesIn(namesOf(shippedLessons())),
                         [](const auto& each) { return replaceAll(each.param, "-", "_"); });

} // namespace
} // namespace gpulab::test
