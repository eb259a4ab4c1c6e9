#include "base/boundary.h"
#include "base/files.h"
#include "base/platform/file_system.h"
#include "base/platform/windows/win32.h"
#include "base/spelling.h"
#include "support/expect_error.h"
#include "support/temp_folder.h"

#include <thread>

namespace gpulab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// As an editor holds a file that it lets others read, but not replace.
platform::Handle holdOpen(const std::string& path) {
    return platform::owned(CreateFileW(platform::wide(path).c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr,
                                       OPEN_EXISTING, 0, nullptr));
}

TEST(WindowsPaths, HaveDrivesServersAndBackslashes) {
    EXPECT_EQ(joinPath(R"(C:\Users\A B)", R"(..\x\.\y.comp)"), "C:/Users/x/y.comp");
    EXPECT_EQ(joinPath("C:/a", R"(D:\b)"), "D:/b");
    EXPECT_EQ(joinPath("C:/a", "../../.."), "C:/");
    EXPECT_EQ(joinPath(R"(\\server\share\a)", "../../b"), "//server/share/b");
    EXPECT_EQ(absolutePath(R"(c:\a\)"), "C:/a");
    EXPECT_EQ(folderOf("C:/a"), "C:/");
    EXPECT_EQ(folderOf("C:/"), "C:/");
    EXPECT_EQ(fileNameOf(R"(C:\a\b.comp)"), "b.comp");
    EXPECT_EQ(relativePath(R"(c:\a\b\c)", "C:/a"), "b/c");
    EXPECT_THAT(relativePath("D:/a/b", "C:/a"), testing::StartsWith(".."));
}

TEST(WindowsPaths, MayBeLongAndInAnyScript) {
    const TempFolder folder;
    const std::string name = join(Names(12, "Größe und 日本語 in one folder"), "/") + "/ядро.comp";
    const std::string file = folder.write(name, "text");
    ASSERT_GT(platform::wide(file).size(), MAX_PATH);
    writeFile(file, "more");
    EXPECT_EQ(readFile(file), "more");
    EXPECT_THAT(listFilesBelow(folder.path()), ElementsAre(name));
}

TEST(WindowsPaths, TheBoundaryIgnoresCaseAndRefusesDevicesAndStreams) {
    const TempFolder folder;
    folder.write("Lesson/a.comp", "");
    const Boundary boundary(folder.path("Lesson"), {});
    EXPECT_TRUE(boundary.admits(folder.path("LESSON/A.COMP")));
    EXPECT_TRUE(boundary.admits(folder.path("Lesson/console.h")));
    for (const char* name :
         {"NUL", "con.h", "sub/COM1.txt", "aux .h", "LPT²", "CONIN$", "a.comp:hidden", R"(\\.\C:)",
          R"(\\?\C:\Windows\win.ini)", R"(..\other)", R"(\Windows\win.ini)", "C:win.ini"})
        EXPECT_FALSE(boundary.admits(joinPath(folder.path("Lesson"), name))) << name;
    // No such share is opened: the name alone is refused.
    EXPECT_THAT(errorOf([&] { joinWritten(folder.path(), R"(\\server\share\a.h)"); }),
                HasSubstr("another machine"));
}

TEST(WindowsSaving, WaitsAMomentForAnotherProgramAndElseLeavesTheFileWhole) {
    const TempFolder folder;
    const std::string file = folder.write("a", "old");
    platform::Handle held = holdOpen(file);
    EXPECT_EQ(readFile(file), "old");
    EXPECT_THAT(errorOf([&] { writeFile(file, "new"); }), HasSubstr("another program has it open"));
    EXPECT_EQ(readFile(file), "old");
    EXPECT_THAT(listFolder(folder.path()), ElementsAre("a"));

    const std::jthread scanner([&] {
        Sleep(50);
        held.reset();
    });
    writeFile(file, "new");
    EXPECT_EQ(readFile(file), "new");
}

} // namespace
} // namespace gpulab::test
