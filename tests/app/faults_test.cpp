#include "base/paths.h"
#include "base/platform/platform.h"
#include "base/scope_exit.h"
#include "faults.h"
#include "model/lesson_session.h"
#include "sample_lessons.h"

#include <gmock/gmock.h>

#include <pwd.h>

#include <csignal>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class FaultsOnTheCommandLine : public testing::Test {
protected:
    FaultsOnTheCommandLine() { writePaintLesson(home); }

    Outcome shell(const std::string& script) const {
        return runToEnd(faults.command(script), home.path(), faults.environment());
    }

    /// The standard error of a script that must end with this status.
    std::string failure(int status, const std::string& script) const {
        const Outcome outcome = shell(script);
        EXPECT_EQ(outcome.status, status) << script << ": " << outcome.err;
        return outcome.err;
    }

    TempFolder home;
    Faults faults;
};

TEST_F(FaultsOnTheCommandLine, AFullDiskIsNamedAndCostsNoOldFile) {
    ASSERT_EQ(shell("$gpulab new tasks").status, 0);
    for (const char* name : {"out/old.png", "out/old.xml"})
        home.write(name, "old");
    faults.cause("disk-full");
    for (const char* arguments : {"run paint --save picture=out/old.png", "check tasks --junit out/old.xml"})
        EXPECT_THAT(failure(2, std::string("$gpulab ") + arguments),
                    AllOf(StartsWith("out/old."), HasSubstr("No space left on device")));
    EXPECT_THAT(listFolder(home.path("out")), ElementsAre("old.png", "old.xml"));
    EXPECT_EQ(readFile(home.path("out/old.png")) + readFile(home.path("out/old.xml")), "oldold");

    EXPECT_THAT(failure(2, "$gpulab new second"), HasSubstr("No space left on device"));
    faults.mend("disk-full");
    EXPECT_EQ(shell("$gpulab new second").status, 0);
}

TEST_F(FaultsOnTheCommandLine, AReadOnlyLessonRunsAndAReadOnlyTargetIsNamed) {
    for (const char* folder : {"paint", "data", "config"})
        faults.makeReadOnly(home.path(folder));
    EXPECT_THAT(failure(2, "$gpulab run paint --save picture=paint/a.png"),
                AllOf(StartsWith("paint/a.png: error: "), HasSubstr("Permission denied")));
    EXPECT_EQ(failure(0, "$gpulab run paint --save picture=a.png"), "");
}

TEST_F(FaultsOnTheCommandLine, OutputThatCannotBeWrittenIsAnError) {
    for (const char* arguments : {"list", "--help", "run paint --print picture"})
        EXPECT_EQ(failure(2, fmt::format("$gpulab {} >/dev/full", arguments)),
                  "gpulab: error: cannot write the output: No space left on device\n");
    EXPECT_THAT(failure(2, "$gpulab list >&-"), HasSubstr("cannot write the output"));
    EXPECT_THAT(shell("$gpulab run paint --print picture <&- 2>&-").out, StartsWith("[[1,0,0,1],"));
}

TEST_F(FaultsOnTheCommandLine, AClosedPipeEndsItQuietlyButNotBeforeTheJunitReport) {
    ASSERT_EQ(shell("$gpulab new tasks").status, 0);
    // The pipe's only reader has gone before gpulab starts.
    const std::string closedPipe = "exec 5> >(true); wait $!; ";
    EXPECT_EQ(failure(128 + SIGPIPE, closedPipe + "exec $gpulab check tasks --junit r.xml >&5"), "");
    EXPECT_THAT(readFile(home.path("r.xml")), HasSubstr("<failure"));
    EXPECT_THAT(failure(2, "$gpulab check tasks --solution >/dev/full"),
                HasSubstr("cannot write the output"));
}

TEST_F(FaultsOnTheCommandLine, TheLimitOnFileSizeIsNoCrash) {
    home.write("big/lesson.json", R"({"format": 1, "passes": [{"clear": "v"}],
        "resources": {"v": {"buffer": "uint", "count": 1000000}}})");
    EXPECT_THAT(failure(2, "ulimit -f 1000; $gpulab run big --save v=big/v.bin"),
                AllOf(HasSubstr("big/v.bin: error: "), HasSubstr("File too large")));
    EXPECT_THAT(listFolder(home.path("big")), ElementsAre("lesson.json"));
    EXPECT_THAT(failure(2, "ulimit -f 1000; $gpulab run big --print v"),
                AllOf(HasSubstr("1.91 MiB between gpulab and its worker"), HasSubstr("ulimit -f")));
}

TEST_F(FaultsOnTheCommandLine, ALostDeviceGivesStatus3AndNoFile) {
    faults.cause("draw-loses-device");
    EXPECT_THAT(failure(3, "$gpulab run paint --save picture=a.png"),
                AllOf(HasSubstr("paint.frag:"), HasSubstr("the device was lost while running pass 'paint'")));
    EXPECT_FALSE(isFile(home.path("a.png")));
}

TEST_F(FaultsOnTheCommandLine, ADeviceOutOfMemoryNamesTheResourceAndItsSize) {
    const std::string file = home.path("paint/lesson.json");
    writeFile(file, replaceAll(readFile(file), "[64, 48]", "[2048, 1024]"));
    faults.cause("small-device");
    EXPECT_THAT(failure(2, "$gpulab run paint"),
                AllOf(StartsWith("paint/lesson.json:5:"),
                      HasSubstr("ran out of memory while making 'picture' (2048x1024 rgba8, 8.00 MiB)")));
}

TEST_F(FaultsOnTheCommandLine, AKilledWorkerIsNotBlamedOnAnIndex) {
    writeRiskyLesson(home, "");
    const std::string script = R"($gpulab run risky --frames 1000000 & sleep 0.1
        until worker=$(cat /proc/$!/task/*/children) && [ -n "$worker" ]; do sleep 0.05; done
        kill -KILL $worker; wait $!)";
    EXPECT_THAT(failure(1, script), AllOf(HasSubstr("the worker was killed"), HasSubstr("out of memory")));
}

TEST_F(FaultsOnTheCommandLine, MistakenCommandsAreToldWhatToDo) {
    for (const char* arguments : {"rn k.comp", "rn", "rnu paint --print picture"})
        EXPECT_THAT(failure(2, std::string("$gpulab ") + arguments),
                    AllOf(HasSubstr("there is no subcommand"), HasSubstr("did you mean 'run'?")));
    EXPECT_THAT(failure(2, "$gpulab execute paint"), HasSubstr("choose from: run, check"));
    EXPECT_THAT(failure(2, "$gpulab reducton"), HasSubstr("did you mean 'reduction'?"));
    for (const std::string path : {"paint", "paint/lesson.json"})
        EXPECT_THAT(failure(2, "$gpulab compile " + path),
                    AllOf(HasSubstr("such as paint/paint.frag"), HasSubstr("'gpulab run " + path + "'")));
    EXPECT_THAT(failure(2, "$gpulab compile reduction"), HasSubstr("'gpulab run reduction'"));
}

TEST_F(FaultsOnTheCommandLine, AnOpenClErrorComesWithoutTheCompilersCount) {
    home.write("bad.cl", "kernel void k(global int* v) { v[0] = x; }\n");
    const Outcome outcome = shell("$gpulab compile bad.cl");
    if (outcome.status == 3)
        GTEST_SKIP() << outcome.err;
    EXPECT_THAT(split(trim(outcome.err), '\n'), ElementsAre(StartsWith("bad.cl:1:")));
}

TEST(WithoutHome, TheUsersFilesDoNotLandInTheWorkingFolder) {
    const std::string home = platform::environment("HOME");
    const std::string data = platform::environment("XDG_DATA_HOME");
    const ScopeExit restore([&] {
        platform::setEnvironment("HOME", home);
        platform::setEnvironment("XDG_DATA_HOME", data);
    });
    unsetenv("HOME");
    unsetenv("XDG_DATA_HOME");
    const passwd* account = getpwuid(getuid());
    EXPECT_EQ(userDataPath("a"), joinPath(account ? account->pw_dir : "/", ".local/share/gpulab/a"));
}

class DeletedWhileOpen : public testing::Test {
protected:
    /// Waits for exactly these problems, as "FILE: message".
    bool reports(const Names& wanted) {
        return eventually([&] {
            session.poll();
            problems.clear();
            for (const Diagnostic& each : session.diagnostics())
                problems.push_back(fileNameOf(each.where.file) + ": " + each.message);
            return session.settled() && problems == wanted;
        });
    }

    TempFolder home;
    std::string folder = writePaintLesson(home);
    LessonSession session{{.load = {folder + "/lesson.json"}, .hangSeconds = defaultHangSeconds}};
    Names problems;
};

TEST_F(DeletedWhileOpen, TheFolderThenAFileAndEachComesBack) {
    ASSERT_TRUE(reports({})) << join(problems, "\n");
    Document& kernel = session.documents.open(folder + "/paint.frag");
    const std::string mine = kernel.text() + "// mine\n";
    kernel.editor().buffer().replaceText(mine);
    const std::string kernelIsGone =
        "paint.frag: the file was deleted or moved. Its text is still here, and Ctrl+S writes it again";

    std::filesystem::rename(folder, home.path("away"));
    EXPECT_TRUE(
        reports({"lesson.json: the lesson's folder was deleted or moved. Put it back, and the lesson goes on",
                 kernelIsGone}))
        << join(problems, "\n");
    std::filesystem::rename(home.path("away"), folder);
    EXPECT_TRUE(reports({})) << join(problems, "\n");
    EXPECT_EQ(kernel.text(), mine);

    std::filesystem::remove(kernel.path());
    EXPECT_TRUE(reports({kernelIsGone})) << join(problems, "\n");
    EXPECT_FALSE(session.stale());
    session.files.save(kernel);
    EXPECT_TRUE(reports({})) << join(problems, "\n");
    EXPECT_EQ(readFile(kernel.path()), mine);
    EXPECT_THAT(session.documents.dirtyPaths(), IsEmpty());
}

} // namespace
} // namespace gpulab::test
