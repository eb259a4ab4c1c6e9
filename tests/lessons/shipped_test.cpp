// What holds for every shipped lesson, and for the shipped includes.
#include "base/files.h"
#include "formats/data_file.h"
#include "lesson/catalog.h"
#include "lesson_run.h"

#include <gtest/gtest.h>

namespace gpulab::test {
namespace {

TEST(ShippedLessons, AreInTeachingOrder) {
    Names names = namesOf(shippedLessons());
    const Names course{
        "first-kernel",      "hello-gpgpu",     "edge-filter", "game-of-life",     "smoke",
        "reduction-classic", "transpose",       "reduction",   "histogram",        "prefix-sum",
        "matrix-multiply",   "n-body",          "bug-hunt",    "tile-list",        "tile-list-opencl",
        "cuda-first",        "cuda-reduction",  "radix-sort",  "graph-records",    "graph-rectangles",
        "graph-classify",    "graph-recursion", "graph-sync",  "geometry-amplify", "geometry-layers"};
    std::erase_if(names, [&](const std::string& name) { return !contains(course, name); });
    EXPECT_EQ(names, course);
}

TEST(ShippedLessons, RequireOnlyEarlierLessons) {
    Names earlier;
    for (const CatalogEntry& entry : shippedLessons()) {
        EXPECT_EQ(entry.prerequisites.empty(), earlier.empty()) << entry.name;
        for (const std::string& name : entry.prerequisites)
            EXPECT_TRUE(contains(earlier, name)) << entry.name << " requires " << name;
        earlier.push_back(entry.name);
    }
}

TEST(ShippedLessons, HaveASummaryAndAPictureForTheGallery) {
    for (const CatalogEntry& entry : shippedLessons()) {
        SCOPED_TRACE(entry.name);
        EXPECT_NE(entry.summary, "");
        const Shape picture = readImage(entry.picture).shape;
        EXPECT_EQ(std::pair(picture.width, picture.height), std::pair(480, 270));
    }
}

TEST(ShippedLessons, RunWithoutWarningsAndFillTheirViews) {
    for (const CatalogEntry& entry : shippedLessons())
        for (const Version version : {Version::Starter, Version::Solution}) {
            SCOPED_TRACE(entry.name);
            LessonRun run(entry.name, version);
            const LessonInfo info = run.start();
            EXPECT_NE(info.text, "");
            for (const std::string& file : info.open)
                EXPECT_TRUE(isFile(file)) << file;
            for (const ViewSpec& view : info.views) {
                run.runtime.setProbes({view.probe});
                run.runtime.advance({});
                const std::shared_ptr<const Data> data = run.runtime.read(view.probe);
                EXPECT_NE(data->bytes.find_first_not_of('\0'), std::string::npos) << view.probe.resource;
            }
        }
}

TEST(ShippedLessons, HaveASolutionForEachTodoAndNoOther) {
    for (const CatalogEntry& entry : shippedLessons()) {
        const std::string folder = folderOf(locateLesson(entry.name));
        const auto hasTodo = [&](const std::string& file) {
            return readFile(joinPath(folder, file)).find("// TODO") != std::string::npos;
        };
        Names unfinished = listFilesBelow(folder);
        std::erase_if(unfinished, [&](const std::string& file) { return !hasTodo(file); });
        EXPECT_FALSE(unfinished.empty()) << entry.name;
        EXPECT_EQ(unfinished, listFilesBelow(joinPath(folder, "solution"))) << entry.name;
    }
}

TEST(ShippedIncludes, TransformsMovePointsAsDescribed) {
    const TempFolder folder;
    folder.write("lesson.json", R"({"format": 1, "resources": {"points": {"buffer": "vec4", "count": 5}},
                                    "passes": [{"compute": "points.comp", "groups": 1}]})");
    folder.write("points.comp", R"(#version 450
        #include <transform.glsl>
        layout(local_size_x = 1) in;
        buffer Points { vec4 points[]; };
        void main() {
            points[0] = translation(vec3(1, 2, 3)) * vec4(10, 20, 30, 1);
            points[1] = rotation(vec3(2, 2, 2), radians(120.0)) * vec4(1, 2, 3, 1);
            points[2] = lookAt(vec3(5, 1, 0), vec3(0, 1, 0)) * vec4(0, 3, -4, 1);
            mat4 lens = perspective(radians(90.0), 2.0, 1.0, 9.0);
            points[3] = lens * vec4(2, 1, -1, 1);
            points[4] = lens * vec4(0, -9, -9, 1);
        })");
    LessonRun run(folder.path(), Version::Starter);
    run.start();
    const std::vector<float> found = run.buffer<float>("points");
    const float expected[5][4] = {{11, 22, 33, 1}, {3, 1, 2, 1}, {4, 2, -5, 1}, {1, 1, -1, 1}, {0, -9, 9, 9}};
    for (int i = 0; i < 20; ++i)
        EXPECT_NEAR(found[i], expected[i / 4][i % 4], 1e-3) << "point " << i / 4;
}

} // namespace
} // namespace gpulab::test
