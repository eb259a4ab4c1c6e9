#include "base/log.h"
#include "base/paths.h"
#include "base/platform/platform.h"
#include "base/scope_exit.h"
#include "faults.h"
#include "sample_lessons.h"

#include <gmock/gmock.h>

#include <sys/wait.h>
#include <unistd.h>

#include <map>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Logging : public testing::Test {
protected:
    Outcome run(Words arguments, const Words& environment = {}) const {
        arguments.insert(arguments.begin(), GPULAB_BINARY);
        arguments.insert(arguments.end(), {"--device", "software"});
        return runToEnd(arguments, home.path(), environment);
    }

    std::string log() const { return readFile(home.path("state/gpulab/gpulab.log")); }

    TempFolder home;
    std::string paint = writePaintLesson(home);
};

TEST_F(Logging, BothProcessesWriteToTheFileAndNotToTheTerminal) {
    const Outcome outcome = run({"run", "paint"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, Not(HasSubstr("info:")));
    EXPECT_THAT(log(), AllOf(ContainsRegex(R"(\[run [0-9]+\] info: gpulab .* started as: .* run paint)"),
                             ContainsRegex(R"(\[worker [0-9]+\] info: opened llvmpipe)"),
                             ContainsRegex("finished a job on .*paint.*: no problems"),
                             HasSubstr("ending with status 0"), Not(HasSubstr("debug:"))));
}

TEST_F(Logging, VerboseReachesTheWorkerAndLeavesTheResultsAlone) {
    const Outcome outcome = run({"run", "paint", "--print", "picture", "--verbose"});
    EXPECT_EQ(outcome.out, run({"run", "paint", "--print", "picture"}).out);
    EXPECT_THAT(outcome.err,
                AllOf(HasSubstr("debug: started worker"), ContainsRegex(R"(\[worker [0-9]+\] info)")));
    for (const char* command : {"--help", "run", "check", "bench", "compile", "screenshot", "animate",
                                "handout", "new", "list", "info"})
        EXPECT_THAT(runToEnd({GPULAB_BINARY, command, "--help"}, home.path()).out, HasSubstr("--verbose"))
            << command;
}

TEST_F(Logging, NamesACrashAndADriversError) {
    writeRiskyLesson(home, badIndex);
    EXPECT_EQ(run({"run", "risky"}, {"GPULAB_GL_DEBUG=provoke"}).status, 1);
    EXPECT_THAT(log(),
                AllOf(ContainsRegex("warning: lost worker [0-9]+: .*crashed while running pass 'scatter'"),
                      ContainsRegex("warning: OpenGL driver: .*glEnable")));
}

TEST_F(Logging, HoldsAKernelsErrorButNeitherItsTextNorWhatItPrints) {
    writeRiskyLesson(home, R"(uint secret = 1u; if (i == 0u) printf("secret %u\n", secret);)");
    const Outcome printed = run({"run", "risky", "--verbose"});
    EXPECT_THAT(printed.out + printed.err, HasSubstr("secret 1"));
    writeRiskyLesson(home, "uint secret = 1u; colour = unknownName;");
    EXPECT_EQ(run({"run", "risky", "--verbose"}).status, 1);
    EXPECT_THAT(log(), AllOf(HasSubstr("unknownName"), Not(HasSubstr("secret"))));
}

TEST_F(Logging, AStateFolderThatCannotBeWrittenChangesNothing) {
    const std::string script = "$gpulab run paint --device software --print picture";
    Faults faults;
    const Outcome usual = runToEnd(faults.command(script), home.path(), faults.environment());
    ASSERT_EQ(usual.status, 0) << usual.err;
    faults.makeReadOnly(home.path("locked/gpulab"));
    home.write("plain", "a file");
    const Names files = listFilesBelow(home.path());
    for (const char* state : {"locked", "plain"}) {
        const Outcome outcome =
            runToEnd(faults.command("XDG_STATE_HOME=$PWD/" + std::string(state) + " " + script), home.path(),
                     faults.environment());
        EXPECT_EQ(outcome.status, 0) << state;
        EXPECT_EQ(outcome.out, usual.out) << state;
        EXPECT_THAT(outcome.err, Not(ContainsRegex("LOG|gpulab.log|Permission"))) << state;
        EXPECT_EQ(split(outcome.err, '\n').size(), split(usual.err, '\n').size()) << outcome.err;
    }
    EXPECT_EQ(listFilesBelow(home.path()), files);
}

TEST_F(Logging, ProcessesThatWriteAtOnceLoseNoLineToARotation) {
    const std::string before = platform::environment("XDG_STATE_HOME");
    const ScopeExit putBack([&] { platform::setEnvironment("XDG_STATE_HOME", before); });
    platform::setEnvironment("XDG_STATE_HOME", home.path("state"));
    EXPECT_EQ(logTail(5), "");

    constexpr int linesEach = 600;
    const std::string padding(1000, '.');
    std::vector<int> writers;
    for (const char* role : {"a", "b", "c", "d"}) {
        if (writers.emplace_back(fork()) != 0)
            continue;
        startLog(role, false);
        for (int line = 0; line < linesEach; ++line)
            logInfo(fmt::format("{}|{}|{}", padding, role, line));
        _exit(0);
    }
    for (const int writer : writers)
        ASSERT_EQ(waitpid(writer, nullptr, 0), writer);

    std::string all;
    for (const std::string name : {"gpulab.2.log", "gpulab.1.log", "gpulab.log"}) {
        const std::string text = readFile(userStatePath(name));
        EXPECT_LE(text.size(), 1U << 20) << name;
        all += text;
    }
    std::map<std::string, int> next;
    const Names lines = split(trim(all), '\n');
    for (const std::string& line : lines) {
        const Names parts = split(line, '|');
        ASSERT_EQ(parts.size(), 3U) << line;
        ASSERT_EQ(parts[2], std::to_string(next[parts[1]]++));
    }
    EXPECT_EQ(lines.size(), 4U * linesEach);
    // So many lines reach into the file before.
    EXPECT_TRUE(logTail(700) == join(Names(lines.end() - 700, lines.end()), "\n") + "\n");
}

} // namespace
} // namespace gpulab::test
