#include "base/paths.h"
#include "lesson/catalog.h"
#include "lesson/progress.h"
#include "markdown/document.h"
#include "model/line_diff.h"
#include "model/tutor.h"
#include "support/expect_error.h"
#include "tutor_lesson.h"

#include "formats/data_file.h"

#include <random>

namespace gpulab::test {
namespace {

using testing::HasSubstr;
using Kind = DiffLine::Kind;

std::size_t longestCommon(const Names& a, const Names& b) {
    std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i < a.size(); ++i)
        for (std::size_t j = 0; j < b.size(); ++j)
            table[i + 1][j + 1] = a[i] == b[j] ? table[i][j] + 1 : std::max(table[i][j + 1], table[i + 1][j]);
    return table.back().back();
}

/// Checks that the diff walks through both sides, and counts the lines that it keeps.
std::size_t keptBy(const std::vector<DiffLine>& diff, const Names& before, const Names& after) {
    std::size_t x = 0;
    std::size_t y = 0;
    std::size_t kept = 0;
    Kind last = Kind::Same;
    for (const DiffLine& line : diff) {
        EXPECT_EQ(std::pair(line.before, line.after), std::pair(x, y));
        EXPECT_TRUE(line.kind != Kind::Same || before.at(x) == after.at(y));
        EXPECT_FALSE(last == Kind::Added && line.kind == Kind::Removed);
        x += line.kind != Kind::Added;
        y += line.kind != Kind::Removed;
        kept += line.kind == Kind::Same;
        last = line.kind;
    }
    EXPECT_EQ(std::pair(x, y), std::pair(before.size(), after.size()));
    return kept;
}

TEST(LineDiff, IsAShortestEditOfRandomTexts) {
    std::mt19937 random(5);
    for (int round = 0; round < 2000 && !HasFailure(); ++round) {
        const auto text = [&] {
            Names lines(random() % 25);
            for (std::string& line : lines)
                line = std::to_string(random() % (2 + round % 7));
            return lines;
        };
        const Names before = text();
        const Names after = text();
        SCOPED_TRACE(join(before, "") + " to " + join(after, ""));
        EXPECT_EQ(keptBy(diffLines(before, after), before, after), longestCommon(before, after));
    }
}

TEST(LineDiff, KeepsOnlyTheEndsPastItsLimit) {
    const Names before = split("a b c d e z", ' ');
    const Names after = split("a x c y w z", ' ');
    EXPECT_EQ(keptBy(diffLines(before, after, 6), before, after), 3U);
    EXPECT_EQ(keptBy(diffLines(before, after, 5), before, after), 2U);
}

const LinkScope sampleScope{
    "/lesson",
    "/lesson/text",
    {{.name = "n", .type = Param::Type::Uint, .value = {1}, .max = 2000, .label = "Elements"},
     {.name = "op", .type = Param::Type::Choice, .value = {0}, .options = {"add", "max"}}},
    {"sums"},
    {"fold"},
    {"guard"},
    [](const std::string& path) -> std::optional<std::string> {
        if (path == "/lesson/a.comp")
            return "one\n// Task 2\ni % 2\n";
        return std::nullopt;
    }};

TEST(LessonLinks, LeadWhereTheySay) {
    const auto resolve = [](const std::string& link) { return resolveLink(link, sampleScope); };
    EXPECT_EQ(resolve("line:a.comp#Task%202").where, (Location{"/lesson/a.comp", 2}));
    EXPECT_EQ(resolve("line:a.comp#i % 2").where.line, 3);
    EXPECT_EQ(resolve("line:a.comp#1").where.line, 1);
    EXPECT_EQ(resolve("line:a.comp#gone").find, "gone");
    EXPECT_EQ(resolve("../a.comp").where, Location{"/lesson/a.comp"});
    EXPECT_EQ(describe(resolve("set:n=1024&op=max")), "Set “Elements” to 1024, “op” to max");
    EXPECT_EQ(resolve("view:sums@fold").probe, (Probe{"sums", "fold"}));
    EXPECT_EQ(resolve("view:sums@fold:2").probe, (Probe{"sums", "fold", 2}));
    EXPECT_EQ(resolve("task:guard").name, "guard");
    EXPECT_EQ(resolve("lesson:reduction").name, "reduction");
    EXPECT_EQ(resolve("https://example.org/a").kind, LessonLink::Kind::Web);
}

TEST(LessonLinks, ABadOneSaysWhy) {
    for (const auto& [link, why] : {std::pair{"line:b.comp#1", "no text file 'b.comp'"},
                                    {"line:a.comp#99999999999", "has no line 99999999999"},
                                    {"line:a.comp#0", "has no line 0"},
                                    {"set:n", "expected PARAM=VALUE"},
                                    {"set:m=1", "no param 'm'"},
                                    {"set:op=mix", "mix"},
                                    {"view:sum", "no resource 'sum'"},
                                    {"view:sums@unfold", "no pass 'unfold'"},
                                    {"view:sums@fold:", "expected an iteration"},
                                    {"view:sums@fold:-1", "not '-1'"},
                                    {"view:sums@fold:99999999999", "expected an iteration"},
                                    {"view:sums@:1", "no pass ''"},
                                    {"task:", "no task ''"},
                                    {"lesson:nowhere", "no lesson 'nowhere'"},
                                    {"veiw:sums", "'veiw' is no kind of link"}})
        try {
            resolveLink(link, sampleScope);
            ADD_FAILURE() << link;
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), testing::AllOf(HasSubstr(link), HasSubstr(why)));
        }
}

TEST(LessonLinks, TakeTheNearestViewAndStartALoopAtItsBeginning) {
    std::vector<ViewSettings> views{{{"level", "load"}}, {{"level", "fold", 2}}, {{"level"}}};
    const auto follow = [&](const Probe& probe, bool repeats) {
        const ViewSettings* view = &showLinkedView(views, {}, probe, repeats);
        return std::pair(static_cast<int>(view - views.data()), view->probe.iteration);
    };
    EXPECT_EQ(follow({"level", "fold"}, true), std::pair(1, 2));
    EXPECT_EQ(follow({"level", "fold", 5}, true), std::pair(1, 5));
    EXPECT_EQ(follow({"level", "wipe"}, true), std::pair(2, 0));
    views[2].probe.iteration = -1;
    EXPECT_EQ(follow({"level", "wipe"}, true), std::pair(2, 0));
    EXPECT_EQ(follow({"sums", "load"}, false), std::pair(3, -1));
    EXPECT_EQ(views[0].probe, (Probe{"level", "load"}));
}

TEST(ViewTimes, ASwapHasTheTimeOfItsLoop) {
    TimingHistory history;
    history.add({.passes = {{"steps", 0, 7, 2},
                            {"inner", 1, 7, 2},
                            {"add", 2, 7, 2},
                            {"step", 1, 7, 0},
                            {"flip", 0, 1, 0},
                            {"off", 0, 0, 0}}},
                true);
    EXPECT_EQ(history.findWork("add"), history.find("add"));
    EXPECT_EQ(history.findWork("step"), history.find("steps"));
    for (const char* pass : {"flip", "off", "unknown"})
        EXPECT_EQ(history.findWork(pass), nullptr) << pass;
}

TEST(LessonLinks, EveryLinkAndFigureOfTheCourseResolves) {
    std::size_t links = 0;
    for (const CatalogEntry& entry : shippedLessons()) {
        SCOPED_TRACE(entry.name);
        const std::string folder = shippedPath("lessons/" + entry.name);
        const std::string file = joinPath(folder, "lesson.json");
        const Lesson lesson = parseLesson(readText(file).text, file, folder);
        LinkScope scope{folder, folderOf(lesson.text.text), lesson.params, namesOf(lesson.resources)};
        scope.read = [](const std::string& path) {
            return isFile(path) ? std::optional(readText(path).text) : std::nullopt;
        };
        for (const PassSpec* pass : allPasses(lesson.passes))
            scope.passes.push_back(pass->name);
        Names texts{readText(lesson.text.text).text};
        for (const TaskInfo& task : entry.tasks) {
            scope.tasks.push_back(task.id);
            texts.push_back(task.goal);
            texts.insert(texts.end(), task.hints.begin(), task.hints.end());
        }
        for (const std::string& text : texts) {
            const markdown::Document document = markdown::parse(text);
            links += document.links.size();
            for (const std::string& link : document.links)
                EXPECT_NO_THROW(EXPECT_EQ(resolveLink(link, scope).find, "") << link);
            for (const std::string& figure : document.images)
                EXPECT_NO_THROW(readImage(joinPath(scope.textFolder, figure)));
        }
    }
    EXPECT_GT(links, 0U);
}

class Tutoring : public testing::Test {
protected:
    template <class Condition>
    void pollUntil(Condition done) {
        for (int tries = 0; tries < 12000; ++tries) {
            session.poll();
            tutor.poll();
            if (done())
                return;
            session.worker.wait(0.005);
        }
        FAIL() << "it never happened";
    }

    void SetUp() override {
        pollUntil([&] { return session.loads() > 0 && !session.worker.waiting(); });
        ASSERT_EQ(tutor.tasks().size(), 2U);
    }

    void finishCheck() {
        pollUntil([&] { return !tutor.run(); });
    }

    void edit(const std::string& file, const std::string& from, const std::string& to) {
        TextBuffer& buffer = session.documents.open(folder.path("class/" + file)).editor().buffer();
        buffer.replaceText(replaceAll(buffer.text(), from, to));
        const std::uint64_t loads = session.loads();
        pollUntil([&] { return session.loads() > loads; });
    }

    TempFolder folder;
    LaunchOptions options{
        .load = {writeTaskLesson(folder) + "/lesson.json"}, .device = "software", .hangSeconds = 60};
    Progress progress;
    LessonSession session{options};
    Tutor tutor{session, progress, options};
};

TEST_F(Tutoring, AFailureOpensAtTheFirstWrongElementUntilTheNextEdit) {
    tutor.select(1);
    EXPECT_EQ(session.documents.current()->editor().line(), 7);
    tutor.checkCurrent();
    finishCheck();
    EXPECT_EQ(tutor.state(0), TaskState::Open);
    ASSERT_EQ(tutor.state(1), TaskState::Failed);
    EXPECT_THAT(tutor.result(1)->message, HasSubstr("element 256 of 1,003"));

    ASSERT_TRUE(session.comparison);
    Comparison& comparison = *session.comparison;
    EXPECT_FALSE(comparison.isWrong(255));
    EXPECT_TRUE(comparison.isWrong(1002));
    std::vector<double> shown;
    for (Comparison::View& view : comparison.views) {
        EXPECT_EQ(view.settings.markedRow, 256U);
        view.settings.excerpt = {.first = 256, .count = 1};
        comparison.update();
        const Data& row = view.data.content.rows->elements;
        EXPECT_EQ(row.shape.element.scalar, Scalar::U32);
        shown.push_back(loadScalar(row.shape.element.scalar, row.at(0)));
    }
    EXPECT_THAT(shown, testing::ElementsAre(0, 65536, 65536));

    edit("square.comp", "min(n, 256u)", "n");
    EXPECT_FALSE(session.comparison);
    EXPECT_TRUE(tutor.editedSinceCheck(1));
    tutor.checkCurrent();
    finishCheck();
    ASSERT_EQ(tutor.state(1), TaskState::Passed);
    EXPECT_EQ(tutor.result(1)->speed->state, SpeedResult::State::Met);
    EXPECT_EQ(tutor.nextOpenTask(), 0U);
}

TEST_F(Tutoring, ACheckUnderWayBeginsAgainOnAnotherDevice) {
    tutor.select(1);
    tutor.checkCurrent();
    tutor.poll();
    session.switchDevice("abacus");
    tutor.restart();
    finishCheck();
    ASSERT_TRUE(tutor.result(1));
    EXPECT_THAT(tutor.result(1)->message, HasSubstr("no device is called 'abacus'"));
}

TEST_F(Tutoring, ACheckTakesThePlaceOfOneUnderWay) {
    tutor.select(1);
    tutor.checkCurrent();
    tutor.poll();
    ASSERT_TRUE(tutor.run());
    TextBuffer& buffer = session.documents.current()->editor().buffer();
    buffer.replaceText(replaceAll(buffer.text(), "min(n, 256u)", "n"));
    tutor.checkCurrent();
    finishCheck();
    ASSERT_TRUE(tutor.result(1));
    EXPECT_EQ(tutor.result(1)->verdict, Verdict::Passed);
}

TEST_F(Tutoring, ATaskOpensAtItsOwnTodoBelowItsPlace) {
    edit("square.comp", "// Task 2\n", "// Task 2\n// TODO 1\n// TODO 20\n// TODO 2: here\n");
    EXPECT_EQ(tutor.locationOf(1).line, 10);
    edit("square.comp", "// Task 2\n", "// TODO 2: or rather here\n// Task 2\n");
    EXPECT_EQ(tutor.locationOf(1).line, 8);
}

TEST_F(Tutoring, APassHoldsUntilItsOwnFileChanges) {
    edit("paint.frag", "(1, 0, 0)", "(0, 1, 0)");
    tutor.checkAll();
    finishCheck();
    EXPECT_EQ(tutor.state(0), TaskState::Passed);
    EXPECT_EQ(tutor.current(), 1U) << "the first failure";
    edit("square.comp", "256u", "300u");
    EXPECT_EQ(tutor.state(0), TaskState::Passed);
    edit("paint.frag", "(0, 1, 0)", "(0, 0, 1)");
    EXPECT_EQ(tutor.state(0), TaskState::Changed);
    edit("paint.frag", "(0, 0, 1)", "(0, 1, 0)");
    EXPECT_EQ(tutor.state(0), TaskState::Passed);
}

TEST_F(Tutoring, APassRenewsEarlierOnesThatStillHold) {
    edit("square.comp", "min(n, 256u)", "n");
    edit("paint.frag", "(1, 0, 0)", "(0, 1, 0)");
    tutor.checkCurrent();
    finishCheck();
    tutor.select(1);
    for (const auto& [ink, state] :
         {std::pair{"(0, 1,  0)", TaskState::Passed}, {"(0, 0, 1)", TaskState::Changed}}) {
        edit("paint.frag", state == TaskState::Passed ? "(0, 1, 0)" : "(0, 1,  0)", ink);
        ASSERT_EQ(tutor.state(0), TaskState::Changed);
        tutor.checkCurrent();
        finishCheck();
        EXPECT_TRUE(tutor.canCheck());
        pollUntil([&] { return !tutor.rechecking(); });
        EXPECT_EQ(tutor.state(0), state);
        EXPECT_EQ(tutor.current(), 1U);
        EXPECT_FALSE(session.comparison);
    }
}

TEST_F(Tutoring, ATaskThatCannotBeCheckedIsRememberedUntilItCan) {
    edit("lesson.json", R"("check": { "compare")", R"("check": { "when": "0", "compare")");
    tutor.checkCurrent();
    finishCheck();
    EXPECT_EQ(Tutor(session, progress, options).state(0), TaskState::Skipped);
    edit("lesson.json", R"("when": "0",)", "");
    tutor.checkCurrent();
    finishCheck();
    EXPECT_EQ(Tutor(session, progress, options).state(0), TaskState::Open);
    tutor.forget();
    EXPECT_EQ(tutor.result(0), nullptr);
}

TEST_F(Tutoring, JudgesTheLearnersFilesWhileTheSolutionShows) {
    session.request.solution = true;
    pollUntil([&] { return session.loads() > 1; });
    EXPECT_EQ(tutor.locationOf(0), (Location{folder.path("class/solution/paint.frag"), 3}));
    tutor.checkCurrent();
    finishCheck();
    EXPECT_EQ(tutor.state(0), TaskState::Failed);
}

TEST_F(Tutoring, ACancelledCheckJudgesNothingAndHintsRunOut) {
    tutor.checkAll();
    tutor.poll();
    ASSERT_TRUE(tutor.run());
    tutor.cancel();
    EXPECT_TRUE(tutor.canCheck());
    EXPECT_EQ(tutor.state(0), TaskState::Open);
    for (const std::size_t expected : {1, 2, 2}) {
        tutor.revealHint();
        EXPECT_EQ(tutor.hintsShown(0), expected);
    }
}

TEST(Painting, IsKeptWhilePausedAndTimeStandsStill) {
    const TempFolder folder;
    folder.write("dab.comp", R"(#version 450
layout(local_size_x = 1) in;
layout(std430) buffer Marks { uint marks[]; };
uniform int at;
void main() { marks[at] = 1u; })");
    const std::string file = folder.write("lesson.json", R"({ "format": 1,
  "resources": { "marks": { "buffer": "uint", "count": 8, "persist": true } },
  "passes": [{ "compute": "dab.comp", "groups": [1], "when": "mouse.down", "set": { "at": "mouse.x" } }],
  "views": ["marks"] })");
    LessonSession session({.load = {file}, .device = "software", .hangSeconds = 60});
    session.playback.paused = true;
    const auto settle = [&] {
        for (int quiet = 0, tries = 0; quiet < 3 && tries < 12000; ++tries) {
            session.poll();
            quiet = session.worker.waiting() ? 0 : quiet + 1;
            session.worker.wait(0.005);
        }
    };
    settle();
    for (const Mouse& mouse :
         {Mouse{.x = 1, .down = true, .presses = 1}, Mouse{.x = 2, .down = true, .presses = 1},
          Mouse{.x = 2, .presses = 1}, Mouse{.x = 5, .presses = 1}}) {
        session.playback.mouse = mouse;
        settle();
    }
    ASSERT_TRUE(session.viewData(0).content.summary);
    EXPECT_EQ(session.viewData(0).content.summary->statistics.channels[0].sum, "2");
    EXPECT_EQ(session.playback.input().time, 0);
}

} // namespace
} // namespace gpulab::test
