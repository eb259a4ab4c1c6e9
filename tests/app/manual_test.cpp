#include "base/files.h"
#include "base/paths.h"
#include "child.h"

#include <gmock/gmock.h>

#include <regex>

namespace gpulab::test {
namespace {

Names manualPages() {
    Names pages{shippedPath("README.md"), shippedPath("CHANGELOG.md")};
    for (const std::string& name : listFolder(shippedPath("docs")))
        if (extensionOf(name) == ".md")
            pages.push_back(shippedPath("docs/" + name));
    return pages;
}

/// The lines of shell blocks that start gpulab.
Names commandsIn(const std::string& page) {
    Names commands;
    bool inShell = false;
    for (const std::string& line : split(readFile(page), '\n'))
        if (line.starts_with("```"))
            inShell = line == "```sh";
        else if ((inShell && line.starts_with("gpulab ")) || line.starts_with("$ gpulab "))
            commands.push_back(line.substr(line.find("gpulab ")));
    return commands;
}

/// What the manual takes a reader to have.
void writeReadersFiles(const TempFolder& home) {
    const std::string solution = readFile(shippedPath("assets/templates/glsl/solution/scale.comp"));
    for (const char* name : {"scale.comp", "students/first/scale.comp", "students/second/scale.comp"})
        home.write(name, solution);
    home.write("reduce.comp", R"(layout(local_size_x = 8) in; buffer Out { uint total; }; shared uint sums[8];
        void main() { sums[gl_LocalInvocationIndex] = 1; if (gl_LocalInvocationIndex == 0) total = sums[4]; })");
    home.write("numbers.csv", "1\n2\n3\n");
    ASSERT_EQ(runToEnd({GPULAB_BINARY, "run", shippedPath("assets/still-life.frag"), "--size", "32x18",
                        "--save", "RenderTarget=photo.jpg"},
                       home.path())
                  .status,
              0);
    home.write("quad.vert", "#version 310 es\nvoid main() { gl_Position = vec4(0); }");
    home.write("quad.geom",
               "#version 310 es\n#extension GL_OES_geometry_shader : require\nlayout(points) in;\n"
               "layout(points, max_vertices = 1) out;\nvoid main() { EmitVertex(); }");
    home.write("quad.frag", "#version 310 es\nout lowp vec4 colour;\nvoid main() { colour = vec4(1); }");
    home.write("homework.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }");
    home.write("common/all.h", "void launch();\nint one();\n");
    home.write("main.cu",
               "#include <all.h>\nint main(int count, char**) { launch(); return count - 1 - one(); }");
    home.write("kernels.cu", "__global__ void k() {}\nvoid launch() { k<<<1, N>>>(); }");
    home.write("util.cpp", "int one() { return 1; }");
}

TEST(Manual, ShowsCommandsThatWork) {
    int count = 0;
    for (const std::string& page : manualPages()) {
        const Names commands = commandsIn(page);
        if (commands.empty())
            continue;
        const TempFolder home;
        writeReadersFiles(home);
        for (const std::string& command : commands) {
            const bool opensWindow = split(command, ' ').size() == 2;
            const std::string arguments = command.substr(command.find(' '));
            const Outcome outcome =
                runToEnd({"sh", "-c",
                          "exec \"$0\"" + (opensWindow ? " screenshot -o window.png" + arguments : arguments),
                          GPULAB_BINARY},
                         home.path());
            // The sanitizer's page shows a race.
            EXPECT_EQ(outcome.status, command.find("reduce.comp") == std::string::npos ? 0 : 1)
                << page << ": " << command << "\n"
                << outcome.out << outcome.err;
            ++count;
        }
    }
    EXPECT_GT(count, 15);
}

/// As GitHub makes them.
Names anchorsOf(const std::string& page) {
    Names anchors;
    for (const std::string& line : split(readFile(page), '\n'))
        if (line.starts_with('#')) {
            std::string title = replaceAll(toLower(line.substr(line.find(' ') + 1)), " ", "-");
            std::erase_if(title, [](char c) { return !isIdentifierChar(c) && c != '-'; });
            anchors.push_back(title);
        }
    return anchors;
}

TEST(Manual, HasNoBrokenLink) {
    const std::regex link(R"(\]\(([\w./-]*)(#([\w-]+))?\)(?!`))");
    for (const std::string& page : manualPages()) {
        const std::string text = readFile(page);
        for (std::sregex_iterator each(text.begin(), text.end(), link), end; each != end; ++each) {
            const std::string target = each->length(1) > 0 ? joinPath(folderOf(page), each->str(1)) : page;
            EXPECT_TRUE(isFile(target) && (each->length(3) == 0 || contains(anchorsOf(target), each->str(3))))
                << page << ": " << each->str();
        }
    }
}

} // namespace
} // namespace gpulab::test
