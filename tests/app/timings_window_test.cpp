#include "base/json.h"
#include "window_fixture.h"

#include <gmock/gmock.h>
#include <thread>

namespace gpulab::test {
namespace {

TEST_F(Window, PredictsTheUnsavedTextAtFullSize) {
    home.write("copy/lesson.json", R"({ "format": 1, "title": "Copy",
        "params": { "n": { "type": "uint", "value": 256 } },
        "full_size": { "name": "a million", "set": { "n": 1048576 } },
        "resources": { "a": { "buffer": "uint", "count": "8 * n" }, "b": { "buffer": "uint", "count": "n" } },
        "passes": [{ "compute": "k.comp", "threads": "n" }] })");
    home.write("copy/k.comp",
               "layout(local_size_x = 256) in; buffer A { uint a[]; }; buffer B { uint b[]; };\n"
               "void main() { uint i = gl_GlobalInvocationID.x;\nb[i] = a[i];\n}\n");
    start(home.path("copy"));
    ASSERT_TRUE(titled("Copy"));
    int exports = 0;
    const auto predicts = [&](int sectorsOfWarp) {
        return until([&] {
            const std::string name = fmt::format("timings{}.json", ++exports);
            press({"Escape"});
            answer("ctrl+p", "timings data");
            type(home.path(name));
            press({"Return"});
            std::this_thread::sleep_for(std::chrono::milliseconds(500));
            if (!isFile(home.path(name)))
                return false;
            const Json json = Json::parse(contents(name), name);
            const Json* counters = json.require("passes").list().at(0).find("counters");
            return counters && counters->numberAt("sectors") == 32768 * sectorsOfWarp;
        });
    };
    ASSERT_TRUE(predicts(4 + 4));
    retypeLine(3, "b[i] = a[8u * i];");
    EXPECT_TRUE(predicts(32 + 4));
}

} // namespace
} // namespace gpulab::test
