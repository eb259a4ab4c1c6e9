#include "base/files.h"
#include "base/paths.h"
#include "child.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <set>

namespace gpulab::test {
namespace {

using testing::HasSubstr;

/// A copy installed under one prefix and then moved to another, as a tarball is.
class Installed : public testing::Test {
protected:
    void SetUp() override {
        const Outcome outcome = runToEnd({"cmake", "--install", folderOf(GPULAB_BINARY), "--component",
                                          "gpulab", "--strip", "--prefix", "/first"},
                                         home.path(), {"DESTDIR=" + place.path()});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        std::filesystem::rename(place.path("first"), prefix);
        std::filesystem::create_symlink(prefix + "/bin/gpulab", home.path("link"));
    }

    Outcome gpulab(Words words) const {
        words.insert(words.begin(), home.path("link"));
        return runToEnd(words, home.path());
    }

    TempFolder place;
    TempFolder home;
    std::string prefix = realPath(place.path("my programs é"));
};

TEST_F(Installed, RunsALessonFromAnotherFolderThroughALink) {
    home.write("values.csv", "3\n1\n4\n1\n5\n");
    const Outcome sum = gpulab({"run", "reduction", "--solution", "--input", "values=values.csv", "--print",
                                "result", "--device", "software"});
    EXPECT_EQ(sum.out, "[14]\n") << sum.err;

    for (const char* folder : {"lessons", "shaders", "assets/templates"})
        EXPECT_EQ(listFilesBelow(joinPath(prefix + "/share/gpulab", folder)),
                  listFilesBelow(shippedPath(folder)));
    for (const char* file :
         {"applications/gpulab.desktop", "icons/hicolor/scalable/apps/gpulab.svg",
          "icons/hicolor/48x48/apps/gpulab.png", "man/man1/gpulab.1", "doc/gpulab/LICENSE"})
        EXPECT_TRUE(isFile(joinPath(prefix + "/share", file))) << file;
}

TEST_F(Installed, MakesWritableLessonsOfReadOnlyTemplates) {
    using std::filesystem::perms;
    for (const std::string& file : listFilesBelow(prefix + "/share"))
        std::filesystem::permissions(joinPath(prefix + "/share", file), perms::owner_read);

    const Outcome made = gpulab({"new", "mine"});
    ASSERT_EQ(made.status, 0) << made.err;
    const std::string guide = prefix + "/share/gpulab/docs/writing-lessons.md";
    EXPECT_THAT(made.err, HasSubstr(guide));
    EXPECT_TRUE(isFile(guide));
    const Names files = listFilesBelow(home.path("mine"));
    EXPECT_THAT(files, testing::IsSupersetOf({"lesson.json", "lesson.schema.json"}));
    for (const std::string& file : files)
        EXPECT_NE(std::filesystem::status(home.path("mine/" + file)).permissions() & perms::owner_write,
                  perms::none)
            << file;
}

TEST_F(Installed, NamesItsMissingDataAndDoesNotFallBackOnTheCheckout) {
    std::filesystem::remove_all(prefix + "/share/gpulab/lessons");
    // The worker reads the loop guard from the shipped shaders.
    home.write(
        "a.comp",
        "#version 450\nlayout(local_size_x = 1) in;\nvoid main() { for (int i = 0; i < 2; ++i) {} }\n");
    for (const Words& words : std::vector<Words>{{},
                                                 {"list"},
                                                 {"run", "reduction"},
                                                 {"run", "./a.comp", "--device", "software"},
                                                 {"check", "reduction"},
                                                 {"new", "mine"}}) {
        const Outcome outcome = gpulab(words);
        EXPECT_EQ(outcome.status, 2) << join(words, " ");
        EXPECT_THAT(
            outcome.out + outcome.err,
            HasSubstr(prefix + "/share/gpulab: error: gpulab's lessons, shaders or assets are missing"));
    }
    EXPECT_EQ(gpulab({"--version"}).status, 0);

#ifndef GPULAB_SANITIZED // The compiler's sanitizers keep the names of source files for their reports.
    const std::string program = readFile(prefix + "/bin/gpulab");
    for (const char* folder : {"engine", "app", "lessons"})
        EXPECT_EQ(program.find(shippedPath(folder)), std::string::npos) << folder;
#endif
}

/// The words that start with a dash and a letter, or with two dashes.
std::set<std::string> flagsIn(const std::string& text) {
    std::set<std::string> flags;
    std::string word;
    for (const char letter : text + " ") {
        if (letter == '-' || std::isalnum(static_cast<unsigned char>(letter))) {
            word += letter;
            continue;
        }
        if ((word.starts_with("--") || (word.size() == 2 && word[0] == '-')) && std::isalpha(word.back()))
            flags.insert(word);
        word.clear();
    }
    return flags;
}

TEST(Manual, NamesEveryCommandAndFlagOfTheHelpAndNoOtherFlag) {
    const TempFolder home;
    std::string help = runToEnd({GPULAB_BINARY, "--help"}, home.path()).out;
    Names commands;
    // Newer versions of CLI11 write their headings in capitals.
    const std::size_t heading = toLower(help).find("subcommands:");
    ASSERT_NE(heading, std::string::npos);
    for (const std::string& line : split(help.substr(heading), '\n'))
        if (line.size() > 2 && line.starts_with("  ") && line[2] != ' ')
            commands.push_back(line.substr(2, line.find(' ', 2) - 2));
    ASSERT_THAT(commands, testing::IsSupersetOf({"run", "info"}));
    for (const std::string& command : commands)
        help += runToEnd({GPULAB_BINARY, command, "--help"}, home.path()).out;
    ASSERT_THAT(flagsIn(help), testing::IsSupersetOf({"--over-pass", "-D"}));

    for (const char* page : {"packaging/gpulab.1.in", "docs/command-line.md"}) {
        SCOPED_TRACE(page);
        const std::string text = replaceAll(replaceAll(readFile(shippedPath(page)), "\\-", "-"), "\\fB", " ");
        for (const std::string& command : commands)
            EXPECT_NE(text.find("gpulab " + command), std::string::npos) << command;
        EXPECT_THAT(flagsIn(text), testing::ContainerEq(flagsIn(help)));
    }
}

} // namespace
} // namespace gpulab::test
