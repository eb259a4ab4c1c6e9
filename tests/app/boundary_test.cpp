#include "base/files.h"
#include "base/paths.h"
#include "base/platform/platform.h"
#include "base/scope_exit.h"
#include "child.h"
#include "editor/glossary.h"
#include "lesson/permissions.h"
#include "lesson/progress.h"
#include "model/tutor.h"
#include "support/expect_error.h"
#include "tutor_lesson.h"

#include <filesystem>

namespace gpulab::test {
namespace {

using testing::HasSubstr;

/// The lesson is in `class/`, and `common/` has what it must not reach.
class Confined : public testing::Test {
protected:
    Confined() {
        writeTaskLesson(home);
        home.write("common/ink.h", greenInk);
        home.write("common/figure.tga", Pixels::halves(4, 4, blue, blue).tga());
    }

    static std::string paintingWith(const std::string& include) {
        return "#version 450\n#include \"" + include +
               "\"\nout vec4 colour;\nvoid main() { colour = vec4(ink, 1); }\n";
    }

    Outcome gpulab(const std::string& arguments, const Words& environment = {}) const {
        Words command = split(arguments + " --device software", ' ');
        command.insert(command.begin(), GPULAB_BINARY);
        return runToEnd(command, home.path(), environment);
    }

    LaunchOptions launch() const {
        return {.load = {home.path("class/lesson.json")}, .device = "software", .hangSeconds = 30};
    }

    static bool settles(LessonSession& session) {
        return eventually([&] {
            session.poll();
            return !session.worker.waiting();
        });
    }

    TempFolder home;
    const std::string common = realPath(home.path()) + "/common";
};

TEST_F(Confined, TheFlagOrTheVariableAllowsAFolder) {
    home.write("class/paint.frag", paintingWith("../common/ink.h"));
    const Outcome refused = gpulab("run class");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err,
                testing::StartsWith(
                    "class/paint.frag:2:10: error: 'common/ink.h' is outside the lesson's folder. If you "
                    "trust the lesson, use --allow " +
                    common + "\n"));
    EXPECT_EQ(gpulab("check class --task ink").status, 1) << "a learner's kernel is at fault";
    EXPECT_THAT(gpulab("run class --allow class/solution --allow common --print picture").out,
                testing::StartsWith("[[0,"));
    EXPECT_EQ(gpulab("check class --task ink", {"GPULAB_ALLOW=/nowhere:common"}).status, 0);
    EXPECT_THAT(gpulab("run class --allow nowhere").err, HasSubstr("--allow takes a folder"));
}

TEST_F(Confined, NoLearnerPassesWithTheSolutionOrAnothersWork) {
    home.write("honest/paint.frag", paintingWith("ink.h"));
    home.write("honest/ink.h", greenInk);
    home.write("includes/paint.frag", "#include \"../class/solution/paint.frag\"\n");
    home.write("copies/paint.frag", paintingWith("../honest/ink.h"));
    home.write("links/solution/paint.frag", readFile(home.path("class/solution/paint.frag")));
    std::filesystem::create_symlink("solution/paint.frag", home.path("links/paint.frag"));
    for (const char* learner : {"honest", "includes", "copies", "links"})
        home.write(learner + std::string("/square.comp"), readFile(home.path("class/square.comp")));
    const auto judge = [&](const std::string& learner, int status, const char* cause) {
        const Outcome outcome = gpulab("check --task ink --lesson class " + learner);
        EXPECT_EQ(outcome.status, status) << learner;
        EXPECT_THAT(outcome.err, HasSubstr(cause)) << learner;
    };
    judge("honest", 0, "");
    judge("copies", 1, "outside the lesson's folder");
    judge("includes --allow .", 1, "part of the solution");
    judge("links", 1, "part of the solution");
    home.write("class/paint.frag", "#include \"SOLUTION\\paint.frag\"\n");
    judge("class", 1, "part of the solution");
}

TEST_F(Confined, AHandoutTakesAFigureFromOutsideOnlyIfAllowed) {
    home.write("class/README.md", "Words\n\n![](../common/figure.tga)\n");
    EXPECT_THAT(gpulab("handout class -o a.html").err, says("README.md:3", "--allow " + common));
    EXPECT_THAT(gpulab("handout class -o b.html --allow common").err, testing::Not(HasSubstr("left out")));
    const auto images = [&](const char* page) {
        return split(replaceAll(readFile(home.path(page)), "<img", "\1"), '\1').size();
    };
    EXPECT_EQ(images("b.html"), images("a.html") + 1);
}

TEST_F(Confined, TheWindowNeitherOpensNorSavesThroughALink) {
    std::filesystem::create_symlink("../common/ink.h", home.path("class/link.h"));
    LessonSession session(launch());
    Progress progress("");
    const Tutor tutor(session, progress, launch());
    EXPECT_THAT(errorOf([&] { session.documents.open(home.path("class/link.h")); }), HasSubstr("--allow"));
    EXPECT_EQ(tutor.textOf(home.path("class/link.h")), std::nullopt);
    for (const char* link : {"line:link.h#1", "line:../common/ink.h", "lesson:../common"})
        EXPECT_THAT(errorOf([&] { tutor.resolve(link); }), HasSubstr("is refused")) << link;

    Document& document = session.documents.open(home.path("class/paint.frag"));
    std::filesystem::remove(document.path());
    std::filesystem::create_symlink("../common/new.frag", document.path());
    EXPECT_THAT(errorOf([&] { session.files.save(document); }), HasSubstr("outside the lesson's folder"));
    EXPECT_FALSE(isFile(home.path("common/new.frag")));

    const std::string text = document.text();
    home.write("common/new.frag", "private");
    session.files.reload();
    EXPECT_EQ(document.text(), text);
}

TEST_F(Confined, TheEditorReadsNoNamesFromOutside) {
    const std::string text = "#include \"..\\Common\\INK.h\"\nink";
    for (const Names& allowed : {Names{}, Names{common}}) {
        Glossary glossary(home.path("class/a.frag"), TextLanguage::Glsl);
        glossary.boundary = [&] { return Boundary(home.path("class"), allowed); };
        EXPECT_EQ(glossary.meanings(text, text.size() - 3, text.size()).size(), allowed.size());
    }
}

TEST_F(Confined, WhatTheWindowAllowsIsRememberedForThatLessonAlone) {
    const std::string before = platform::environment("XDG_CONFIG_HOME");
    const ScopeExit putBack([&] { platform::setEnvironment("XDG_CONFIG_HOME", before); });
    platform::setEnvironment("XDG_CONFIG_HOME", home.path("settings"));
    Diagnostics notices;
    rememberFolder(home.path("class"), "/earlier", notices);
    rememberFolder(home.path("class"), common, notices);
    rememberFolder(home.path("class/"), common, notices);
    EXPECT_EQ(rememberedFolders(home.path("class"), notices), (Names{"/earlier", common}));
    EXPECT_EQ(rememberedFolders(home.path("class/solution"), notices), Names{});

    std::filesystem::remove_all(home.path("settings"));
    home.write("class/paint.frag", paintingWith("../common/ink.h"));
    LessonSession session(launch());
    ASSERT_TRUE(settles(session));
    ASSERT_EQ(session.problems.folderToAllow(session.diagnostics().at(0)), common);
    session.files.allow(common);
    ASSERT_TRUE(settles(session));
    EXPECT_EQ(session.problems.fault(), Fault::None);
    EXPECT_EQ(rememberedFolders(home.path("class"), notices), Names{common});

    EXPECT_FALSE(session.problems.admitForProse(home.path("figure.tga"), "blue.tga"));
    EXPECT_EQ(session.diagnostics().back().where, (Location{home.path("class/README.md"), 1}));
    EXPECT_EQ(session.problems.folderToAllow(session.diagnostics().back()), realPath(home.path()));
}

} // namespace
} // namespace gpulab::test
