#include "base/files.h"
#include "child.h"
#include "formats/zip.h"
#include "worker/students_edition.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::HasSubstr;

class Marking : public testing::Test {
protected:
    Marking() { writeLesson("teacher"); }

    static std::string kernel(const std::string& statement) {
        return "layout(local_size_x = 1) in; buffer V { uint v[]; };\nvoid main() { " + statement + " }\n";
    }
    void writeLesson(const std::string& folder) const {
        home.write(folder + "/lesson.json", R"({ "format": 1, "title": "Halve",
          "resources": { "v": { "buffer": "uint", "count": 1, "fill": "random", "range": [2, 1000000000] } },
          "passes": [{ "compute": "half.comp", "groups": 1 }, { "compute": "rest.comp", "groups": 1 }],
          "tasks": [{ "id": "halve", "title": "Halve it", "points": 2.5, "place": { "file": "half.comp" },
                      "check": { "compare": "v" } }] })");
        home.write(folder + "/half.comp", kernel(""));
        home.write(folder + "/rest.comp", kernel(""));
        home.write(folder + "/solution/half.comp", kernel("v[0] /= 2; /* The secret. */"));
    }
    Outcome gpulab(const std::string& arguments) const {
        Words command = split(arguments + " --device software", ' ');
        command.insert(command.begin(), GPULAB_BINARY);
        return runToEnd(command, home.path());
    }

    TempFolder home;
};

TEST_F(Marking, TheNumberFromTheMessageEarnsNothing) {
    const std::string told = gpulab("check teacher").out;
    const std::string number = std::to_string(std::stoul(told.substr(told.find("expected ") + 9)));
    writeLesson("cheat");
    home.write("cheat/half.comp", kernel("v[0] = " + number + "u;"));
    EXPECT_EQ(gpulab("check cheat").status, 0);
    EXPECT_EQ(gpulab("check cheat --lesson teacher").status, 1);
    const Outcome seeded = gpulab("check cheat --lesson teacher --seed 77");
    EXPECT_THAT(seeded.out, HasSubstr("with fresh seed 77"));
    EXPECT_EQ(seeded.out, gpulab("check cheat --lesson teacher --seed 77").out);
}

TEST_F(Marking, FindsNestedAndPartialWorkAndNeverFailsWhatItCannotMark) {
    home.write("nested/work/half.comp", kernel("v[0] >>= 1;"));
    home.write("=wrong/half.comp", kernel("v[0] = 0;"));
    home.write("essay/notes.txt", "");
    const Outcome outcome = gpulab("check nested =wrong essay --lesson teacher --csv marks.csv");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.out, HasSubstr("Marked 2 of 3. Points: lowest 0, mean 1.25, highest 2.5"));
    EXPECT_THAT(
        readText(home.path("marks.csv")).text,
        testing::StartsWith("submission,halve,total,out "
                            "of,note\nnested,2.5,2.5,2.5,\n'=wrong,0,0,2.5,\nessay,,,,\"not marked: "));
}

TEST_F(Marking, TheStarterNeverStandsInForWorkThatIsMisplaced) {
    home.write("renamed/rest.comp", kernel(""));
    home.write("renamed/half (1).comp", kernel("v[0] >>= 1;"));
    EXPECT_THAT(gpulab("check renamed --lesson teacher").err, HasSubstr("but there is 'half (1).comp'"));
    writeLesson("beside");
    home.write("beside/mine/half.comp", kernel("v[0] >>= 1;"));
    EXPECT_EQ(gpulab("check beside --lesson teacher").status, 0);
}

TEST_F(Marking, CopiesWithDifferentSolutionsAreRefused) {
    writeLesson("copy");
    EXPECT_EQ(gpulab("check teacher copy").status, 1);
    home.write("copy/solution/half.comp", kernel(""));
    const Outcome outcome = gpulab("check teacher copy");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("differ in solution/half.comp"));
}

TEST_F(Marking, AnAuthorHearsOfATaskThatIsNotSound) {
    EXPECT_EQ(gpulab("check teacher --author").status, 0);
    home.write("teacher/half.comp", kernel("v[0] /= 2;"));
    EXPECT_THAT(gpulab("check teacher --author").out, HasSubstr("the starter passes already"));
    home.write("teacher/lesson.json", replaceAll(readFile(home.path("teacher/lesson.json")),
                                                 R"("file": "half)", R"("file": "rest)"));
    const Outcome outcome = gpulab("check teacher");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.out, HasSubstr("there is no solution/rest.comp"));
}

TEST_F(Marking, AStudentsEditionChecksWithoutTheSolution) {
    for (const char* file : {".git/old", "solution - Copy/half.comp", "#half.comp#"})
        home.write(std::string("teacher/") + file, "The secret.");
    ASSERT_EQ(gpulab("pack teacher -o class.zip").status, 0);
    for (const auto& [name, bytes] : readZip(home.path("class.zip")))
        EXPECT_THAT(bytes, testing::Not(HasSubstr("secret"))) << name;
    const std::string lesson = unpackLesson(home.path("class.zip"), home.path("student"));
    // A solution of the student's own judges nothing.
    makeFolders(joinPath(folderOf(lesson), "solution"));
    writeFile(joinPath(folderOf(lesson), "solution/half.comp"), kernel(""));
    EXPECT_EQ(gpulab("check " + lesson).status, 1);
    writeFile(joinPath(folderOf(lesson), "half.comp"), kernel("v[0] >>= 1;"));
    // Opening it again keeps the student's work.
    EXPECT_EQ(unpackLesson(home.path("class.zip"), home.path("student")), lesson);
    EXPECT_EQ(gpulab("check " + lesson).status, 0);
    writeFile(joinPath(folderOf(lesson), "expected/halve-1.bin"), "");
    EXPECT_EQ(gpulab("check " + lesson).status, 2);
}

TEST_F(Marking, AnArchiveStaysInItsFolder) {
    for (const char* name : {"../out.txt", "a/../../out.txt", "/out.txt", "..\\out.txt"}) {
        writeZip(home.path("a.zip"), {{"lesson.json", "{}"}, {name, "x"}});
        EXPECT_THROW(unpackLesson(home.path("a.zip"), home.path("in")), Error) << name;
    }
    EXPECT_FALSE(isFolder(home.path("in")));
}

} // namespace
} // namespace gpulab::test
