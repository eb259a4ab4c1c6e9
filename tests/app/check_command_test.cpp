#include "base/files.h"
#include "base/json.h"
#include "child.h"
#include "sample_lessons.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* lessonJson = R"({
  "format": 1,
  "params": { "side": { "type": "uint", "value": 8 }, "second": { "type": "bool" } },
  "resources": {
    "picture": { "texture": "rgba8", "size": [64, 64] },
    "zero": { "buffer": "uint", "file": "zero.csv" }
  },
  "passes": [{ "name": "first", "compute": "first.comp", "groups": ["side", "side"], "when": "!second" },
             { "name": "second", "compute": "second.comp", "groups": [8, 8], "when": "second" }],
  "tasks": [
    { "id": "one", "title": "One", "check": { "compare": "picture", "speed": { "within": 2 } } },
    { "id": "two", "title": "Two", "check": { "set": { "second": true }, "compare": "picture" } },
    { "id": "three", "title": "Three", "check": { "when": "!device.software", "compare": "picture" } }]
})";

constexpr const char* wrongColour = "colour.g = 1.0;";

class CheckCommand : public testing::Test {
protected:
    CheckCommand() { writeFolder("teacher", wrongColour); }

    /// Task "two" is solved; `statement` decides task "one".
    void writeFolder(const std::string& name, const std::string& statement) const {
        home.write(name + "/lesson.json", lessonJson);
        home.write(name + "/zero.csv", "0\n");
        home.write(name + "/first.comp", riskyKernel(statement));
        for (const char* file : {"/second.comp", "/solution/first.comp"})
            home.write(name + file, riskyKernel(""));
    }

    Outcome check(const std::string& arguments) const {
        Words command{GPULAB_BINARY, "check", "--device", "software"};
        for (const std::string& word : split(arguments, ' '))
            command.push_back(word);
        return runToEnd(command, home.path());
    }

    /// Of each submission, its tasks' results with commas between.
    static Names resultsOf(const Outcome& outcome) {
        const Json report = Json::parse(outcome.out, "stdout");
        Names all;
        for (const Json& submission : report.require("submissions").list()) {
            Names results;
            for (const Json& task : submission.require("tasks").list())
                results.push_back(task.stringAt("result"));
            all.push_back(join(results, ","));
        }
        return all;
    }

    TempFolder home;
};

TEST_F(CheckCommand, SaysWhatDiffersAndWhatWasSkipped) {
    const Outcome starter = check("teacher");
    EXPECT_EQ(starter.status, 1);
    EXPECT_THAT(starter.out,
                AllOf(HasSubstr("texel (0, 0) of 64x64, channel g: got 1, expected 0 (4,096 texels differ)"),
                      HasSubstr("1 of 3 passed, 1 failed, 1 not checked")));
    const Outcome solved = check("teacher --solution");
    EXPECT_EQ(solved.status, 4);
    EXPECT_THAT(solved.out, AllOf(HasSubstr("predicted for NVIDIA H200"), HasSubstr("1.00 times"),
                                  HasSubstr("2 of 3 passed, 1 not checked")));
    EXPECT_EQ(check("teacher --task two").status, 0);
}

TEST_F(CheckCommand, OneBrokenSubmissionDoesNotStopTheRest) {
    writeFolder("crash", badIndex);
    writeFolder("loop", endlessLoop);
    writeFolder("typo", "oops;");
    home.write("json/lesson.json", "{ \"format\": ");
    writeFolder("<a&\"b\x01\xff>", "");
    const Outcome outcome = check("crash loop typo json nowhere <a&\"b\x01\xff> --json --junit out.xml");
    EXPECT_EQ(outcome.status, 2);
    const std::string failed = "failed,passed,not checked";
    EXPECT_THAT(resultsOf(outcome), ElementsAre(failed, failed, failed, "", "", "passed,passed,not checked"));
    EXPECT_THAT(outcome.err, AllOf(ContainsRegex("crash/first\\.comp:8: error: out of bounds"),
                                   ContainsRegex("loop/first\\.comp:8:5: error: .*loop"),
                                   ContainsRegex("json/lesson\\.json:1")));

    const Outcome parsed = runToEnd({"python3", "-c", R"(import xml.etree.ElementTree as tree
root = tree.parse("out.xml").getroot()
print(*(root.get(key) for key in ("tests", "failures", "errors")), sum(int(suite.get("skipped")) for suite in root), ascii(root[5].get("name"))))"},
                                    home.path());
    EXPECT_EQ(parsed.out, "14 3 2 4 '<a&\"b\\ufffd\\ufffd>'\n") << parsed.err;
}

TEST_F(CheckCommand, AHangFailsItsTaskAlone) {
    home.write(
        "teacher/lesson.json",
        replaceAll(lessonJson, R"("compare": "picture", "speed")",
                   R"("set": { "side": 60000 }, "compare": { "resource": "zero", "values": [0] }, "speed")"));
    const Outcome outcome = check("teacher --timeout 3 --json");
    EXPECT_THAT(resultsOf(outcome), ElementsAre("failed,passed,not checked"));
    EXPECT_THAT(outcome.out, HasSubstr("hung while running pass 'first'"));
}

TEST_F(CheckCommand, ACrashOfTheSolutionIsNotTheLearners) {
    home.write("teacher/solution/first.comp", riskyKernel(badIndex));
    const Outcome outcome = check("teacher --json");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(resultsOf(outcome), ElementsAre("broken,passed,not checked"));
}

TEST_F(CheckCommand, OnlyKernelsComeFromTheStudentBesideAnOriginal) {
    writeFolder("edited", wrongColour);
    home.write("edited/solution/first.comp", riskyKernel(wrongColour));
    EXPECT_EQ(check("edited").status, 4);

    home.write("edited/lesson.json", "not even JSON");
    home.write("bare/first.comp", riskyKernel(""));
    home.write("bare/zero.csv", "not a number");
    const Outcome outcome = check("edited bare --lesson teacher --json");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(resultsOf(outcome), ElementsAre("failed,passed,not checked", "passed,passed,not checked"));
    EXPECT_THAT(outcome.out, HasSubstr("teacher/lesson.json"));
}

TEST_F(CheckCommand, BadUsageIsRefusedBeforeAnythingRuns) {
    home.write("misnamed/lesson.json", lessonJson);
    home.write("misnamed/solution/First.comp", riskyKernel(""));
    for (const auto& [arguments, cause] : {std::pair{"teacher --task tow", "'two'"},
                                           {"teacher --lesson nowhere", "nowhere"},
                                           {"teacher --junit teacher/zero.csv/out.xml", "out.xml"},
                                           {"teacher --junit teacher/first.comp", "would replace"},
                                           {"teacher/second.comp --lesson teacher", "give the folder"},
                                           {"misnamed", "no solution to check against"},
                                           {"teacher/first.comp", "no tasks"}}) {
        const Outcome outcome = check(arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        EXPECT_THAT(outcome.out, testing::Not(HasSubstr("passed")));
    }
}

TEST_F(CheckCommand, AnInterruptedReportKeepsFinishedFoldersAndMarksTheRest) {
    writeFolder("done", "");
    Words command{GPULAB_BINARY, "check", "--device", "software", "--junit", "r.xml", "done"};
    command.insert(command.end(), 200, "teacher");
    {
        const Child child(command, home.path());
        ASSERT_TRUE(eventually([&] { return child.out().find("teacher, by") != std::string::npos; }));
    }
    EXPECT_THAT(readText(home.path() + "/r.xml").text,
                AllOf(HasSubstr(R"(classname="done" name="two")"),
                      HasSubstr("<error message=\"teacher: error: the run ended before")));
}

} // namespace
} // namespace gpulab::test
