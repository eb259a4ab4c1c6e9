#include "base/files.h"
#include "support/systems.h"

#include <filesystem>
#include <random>

namespace gpulab::test {
namespace {

TEST(PathNames, AgreeWithTheStandardLibrary) {
    NEEDS_LINUX("a std::filesystem with Linux's rules");
    namespace fs = std::filesystem;
    const auto tidied = [](const fs::path& path) {
        const std::string text = path.lexically_normal().string();
        return text.size() > 1 && text.ends_with('/') ? text.substr(0, text.size() - 1) : text;
    };
    std::mt19937 random(1);
    const auto anyPath = [&] {
        constexpr std::array pieces{"a", "b.c", ".d", "e.f.g", ".", "..", "ü"};
        std::string path = random() % 3 == 0 ? "/" : "";
        for (auto left = 1 + random() % 4; left > 0; --left)
            path +=
                std::string(pieces[random() % pieces.size()]) + (left > 1 || random() % 4 == 0 ? "/" : "");
        return path;
    };
    for (int round = 0; round < 2000; ++round) {
        const std::string a = anyPath(), b = anyPath();
        SCOPED_TRACE(a + " and " + b);
        const fs::path path(a);
        ASSERT_EQ(joinPath(a, b), tidied(path / b));
        ASSERT_EQ(folderOf(a), path.has_parent_path() ? path.parent_path().string() : ".");
        ASSERT_EQ(fileNameOf(a), path.filename().string());
        ASSERT_EQ(extensionOf(a), path.extension().string());
        ASSERT_EQ(relativePath(a, b),
                  fs::path(tidied(fs::absolute(a))).lexically_relative(tidied(fs::absolute(b))).string());
    }
}

} // namespace
} // namespace gpulab::test
