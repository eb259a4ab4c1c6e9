#include "base/files.h"
#include "base/json.h"
#include "base/paths.h"
#include "child.h"
#include "sample_lessons.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* scaleKernel = R"(#version 450
layout(local_size_x = 64) in;
layout(std430) buffer Values { uint values[]; };
uniform uint factor;
void main() {
    if (gl_GlobalInvocationID.x < values.length()) values[gl_GlobalInvocationID.x] *= factor;
}
)";

constexpr const char* countingGraph = R"(struct Item { uint value; };
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [numthreads(8, 1, 1)]
void Entry(uint i : SV_GroupIndex, [MaxRecords(8)] [NodeId("Sink")] NodeOutput<Item> items) {
    ThreadNodeOutputRecords<Item> sent = items.GetThreadNodeOutputRecords(i < 3);
    if (i < 3) sent.Get().value = 10 * i;
    sent.OutputComplete();
}
[Shader("node")] [NodeLaunch("thread")]
void Sink(ThreadNodeInputRecord<Item> item) {}
)";

class CommandLine : public testing::Test {
protected:
    CommandLine() {
        home.write("scale/lesson.json", R"({
  "format": 1,
  "params": { "factor": { "type": "uint", "value": 2, "min": 0, "max": 100 } },
  "resources": { "values": { "buffer": "uint", "count": 4, "fill": "iota" } },
  "passes": [{ "name": "twice", "repeat": 2, "passes": [
    { "name": "scale", "compute": "scale.comp", "threads": ["values.count"] }] }]
})");
        home.write("scale/scale.comp", scaleKernel);
        home.write("scale/solution/scale.comp", replaceAll(scaleKernel, "*=", "+="));
        writePaintLesson(home);
    }

    /// The arguments are separated by spaces, and paths are below `home`.
    Outcome gpulab(const std::string& arguments) const {
        Words command = arguments.empty() ? Words{} : split(arguments, ' ');
        command.insert(command.begin(), GPULAB_BINARY);
        return runToEnd(command, home.path());
    }

    std::string out(const std::string& arguments) const {
        const Outcome outcome = gpulab(arguments);
        EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.err;
        return outcome.out;
    }

    std::string err(int status, const std::string& arguments) const {
        const Outcome outcome = gpulab(arguments);
        EXPECT_EQ(outcome.status, status) << arguments << "\n" << outcome.err;
        EXPECT_EQ(outcome.out, "") << arguments;
        return outcome.err;
    }

    Json json(const std::string& arguments, int status = 0) const {
        const Outcome outcome = gpulab(arguments + " --json");
        EXPECT_EQ(outcome.status, status) << arguments << "\n" << outcome.err;
        return Json::parse(outcome.out, arguments);
    }

    Pixels screenshot(const std::string& arguments) const {
        out("screenshot -o shot.png " + arguments);
        return Pixels::read(home.path("shot.png"));
    }

    TempFolder home;
};

TEST_F(CommandLine, RunAndBenchReportAGraph) {
    home.write("g.hlsl", countingGraph);
    const std::string records = R"([{"value":0},{"value":10},{"value":20}])"
                                "\n";
    EXPECT_EQ(replaceAll(out("run g.hlsl --print Entry.items->Sink"), " ", ""), records);
    const auto sink = [&](const std::string& flags) {
        return json("run g.hlsl" + flags).require("graphs").items.at(0).require("nodes").items.at(1);
    };
    EXPECT_EQ(sink(" --shuffle 7").numberAt("records"), 3);
    EXPECT_EQ(sink(" --levels 1").numberAt("waiting"), 3);
    EXPECT_THAT(out("bench g.hlsl --repeats 2 --size 8x8"), ContainsRegex("\n  Sink +1 "));
    EXPECT_THAT(err(2, "run g.hlsl --print Entry.item->Sink"), HasSubstr("Entry.items->Sink"));
    EXPECT_THAT(err(2, "run g.hlsl --shuffle -1"), HasSubstr("--shuffle"));

    home.write("g.hlsl", replaceAll(countingGraph, "MaxRecords(8)", "MaxRecords(2)"));
    EXPECT_THAT(err(1, "run g.hlsl --size 8x8 --save RenderTarget=out.png"), StartsWith("g.hlsl:4"));
    EXPECT_TRUE(isFile(home.path("out.png")));
}

TEST_F(CommandLine, CompileChecksHlsl) {
    home.write("g.hlsl", countingGraph);
    const Json nodes = json("compile g.hlsl").require("nodes");
    EXPECT_EQ(nodes.items.at(1).stringAt("launch"), "thread");
    EXPECT_EQ(nodes.items.at(0).require("records").items.at(1).stringAt("to"), "Sink");
    EXPECT_THAT(out("compile g.hlsl"), AllOf(HasSubstr("broadcasting node Entry"), HasSubstr("uint value")));
    EXPECT_THAT(out("compile g.hlsl --emit glsl"), StartsWith("// Entry\n#version"));
    home.write("g.hlsl", replaceAll(countingGraph, "void Sink", "void Sunk"));
    EXPECT_THAT(err(1, "compile g.hlsl"), AllOf(StartsWith("g.hlsl:3"), HasSubstr("Sink")));

    home.write("k.hlsl", "RWBuffer<float> output;\n[numthreads(N, 1, 1)] void main() { output[0] = 1; }");
    EXPECT_THAT(out("compile k.hlsl -D N=32"), AllOf(HasSubstr("32 x 1 x 1"), HasSubstr("buffer output")));
    EXPECT_FALSE(json("compile k.hlsl", 1).boolAt("ok", true));
}

TEST_F(CommandLine, RunPrintsWhatItIsAskedFor) {
    EXPECT_EQ(out("run scale"), "");
    EXPECT_EQ(out("run scale --print values"), "[0,4,8,12]\n");
    EXPECT_EQ(out("run --set factor=3 --print values scale/lesson.json"), "[0,9,18,27]\n");
    EXPECT_EQ(out("run scale --solution --print values"), "[4,5,6,7]\n");
    EXPECT_EQ(out("run scale --frames 3 --no-guard --print values"), "[0,4,8,12]\n");
    EXPECT_EQ(out("run scale --print values@twice:0 --print values"), "[0,2,4,6]\n[0,4,8,12]\n");
}

TEST_F(CommandLine, ArraysRoundTripThroughFiles) {
    home.write("in.csv", "5\n6\n7\n");
    out("run scale --input values=in.csv --save values=a.npy --save values=a.csv --save values=a.bin");
    EXPECT_EQ(readFile(home.path("a.bin")), std::string("\x14\0\0\0\x18\0\0\0\x1c\0\0\0", 12));
    for (const std::string file : {"a.npy", "a.csv", "a.bin"})
        EXPECT_EQ(out("run scale --set factor=1 --print values --input values=" + file), "[20,24,28]\n");
}

TEST_F(CommandLine, ImagesRoundTripThroughFiles) {
    const Pixels expected = Pixels::halves(64, 48, red, green);
    out("run paint --save picture=a.png --save picture=a.bmp --save picture=a.tga --save picture=a.exr");
    for (const std::string file : {"a.png", "a.bmp", "a.tga", "a.exr"}) {
        out("run paint --save photo=back.png --input photo=" + file);
        EXPECT_TRUE(Pixels::read(home.path("back.png")) == expected) << file;
    }
}

TEST_F(CommandLine, ABareShaderGetsTimeFrameAndSize) {
    home.write("toy.frag", "void mainImage(out vec4 c, vec2 p) {\n"
                           "    c = vec4(iTime >= 7.0, iFrame == 2, iResolution.x == 6.0, 1);\n}\n");
    const auto picture = [&](const std::string& flags) {
        out("run toy.frag --save RenderTarget=toy.png " + flags);
        return Pixels::read(home.path("toy.png"));
    };
    EXPECT_TRUE(picture("--size 6x2") == Pixels::halves(6, 2, blue, blue));
    EXPECT_TRUE(picture("--size 3x4 --time 7 --frames 3") == Pixels::halves(3, 4, yellow, yellow));
}

TEST_F(CommandLine, RunReportsAsJson) {
    const Json report = json("run scale");
    EXPECT_TRUE(report.boolAt("ok"));
    EXPECT_EQ(report.require("resources").list().at(0).numberAt("count"), 4);

    home.write("scale/scale.comp", replaceAll(scaleKernel, "*= factor", "*= fcator"));
    const Json failure = json("run scale", 1);
    EXPECT_FALSE(failure.boolAt("ok", true));
    EXPECT_EQ(failure.require("diagnostics").list().at(0).numberAt("line"), 6);
    EXPECT_FALSE(json("run nowhere", 2).boolAt("ok", true));
}

TEST_F(CommandLine, KernelErrorsNameTheIncludeAndGiveStatus1) {
    home.write("paint/bottom.glsl", "\nconst vec3 bottom = oops;\n");
    for (const char* arguments : {"run paint --print picture", "bench paint", "compile paint/paint.frag",
                                  "screenshot paint -o broken.png --window 640x400"})
        EXPECT_THAT(err(1, arguments), ContainsRegex("paint/bottom\\.glsl:2:([0-9]+:)? error: .*oops"));
    EXPECT_EQ(Pixels::read(home.path("broken.png")).width, 640);
}

TEST_F(CommandLine, CrashesLoopsAndHangsNameThePass) {
    writeRiskyLesson(home, badIndex);
    for (const std::string command : {"run", "bench", "screenshot -o crash.png --window 640x400"})
        EXPECT_THAT(err(1, command + " risky --device software"),
                    ContainsRegex("risky\\.comp:6: error: .*crashed.*'scatter'"));
    writeRiskyLesson(home, endlessLoop);
    EXPECT_THAT(err(1, "run risky"), ContainsRegex("risky\\.comp:8:5: error: .*loop.*'scatter'"));
    EXPECT_THAT(err(1, "run risky --device software --no-guard --set side=60000 --timeout 2"),
                ContainsRegex("risky\\.comp:6: error: .*hung.*'scatter'.*--timeout"));
}

TEST_F(CommandLine, BadUsageAndBadFilesGiveStatus2AndTheCause) {
    home.write("typo/lesson.json", "{ \"format\": 1,\n  \"resources\": {}, \"pases\": [] }");
    home.write("bad.csv", "1\ntwo\n");
    const std::pair<const char*, const char*> cases[] = {
        {"run", "PATH"},
        {"run scale --wat", "--wat"},
        {"run nowhere", "nowhere"},
        {"run edge-fitler", "edge-filter"},
        {"nowhere", "nowhere"},
        {"run typo", "lesson\\.json:2:.*'passes'"},
        {"run scale --set factor", "PARAM=VALUE"},
        {"run scale --set fatcor=1", "'factor'"},
        {"run scale --set factor=lots", "lots"},
        {"run scale --print valeus", "'values'"},
        {"run scale --print values@scael", "'scale'"},
        {"run scale --print values@twice:9", "iteration"},
        {"run scale --save values=a.doc", "\\.doc"},
        {"run scale --save values=no/such/a.csv", "no/such/a\\.csv"},
        {"run scale --input values=none.csv", "none\\.csv"},
        {"run scale --input values=bad.csv", "bad\\.csv:2"},
        {"run scale --input valeus=bad.csv", "'values'"},
        {"run scale --frames 0", "--frames"},
        {"run scale --time nan", "--time"},
        {"run scale --timeout nan", "--timeout"},
        {"run scale --size 12", "--size"},
        {"bench scale --sweep factor", "--sweep"},
        {"bench scale --sweep fatcor=1,2", "'factor'"},
        {"screenshot scale", "--output"},
        {"screenshot scale -o a.doc", "\\.doc"},
        {"screenshot scale -o a.png --window 0x5", "--window"},
        {"screenshot scale -o a.png --scale 9", "--scale"},
        {"screenshot scale -o a.png --scale nan", "--scale"},
        {"screenshot paint -o a.png --part 4", "view 4"},
        {"compile none.comp", "none\\.comp"},
        {"compile scale/scale.comp --profile d3d", "--profile"},
        {"compile scale/scale.comp -D 9x=1", "9x"}};
    for (const auto& [arguments, cause] : cases)
        EXPECT_THAT(err(2, arguments), AllOf(HasSubstr("error: "), ContainsRegex(cause))) << arguments;
}

TEST_F(CommandLine, AMissingDeviceOrDisplayGivesStatus3) {
    for (const std::string command : {"run scale", "bench scale", "screenshot scale -o a.png"})
        EXPECT_THAT(err(3, command + " --device abacus"), AllOf(HasSubstr("abacus"), HasSubstr("llvmpipe")));
    for (const char* arguments : {"", "scale"})
        EXPECT_THAT(err(3, arguments), AllOf(HasSubstr("no display"), HasSubstr("gpulab run")));
}

TEST_F(CommandLine, BenchReportsPassesAndSweeps) {
    const Json report = json("bench scale --repeats 7");
    EXPECT_EQ(report.numberAt("repeats"), 7);
    const Json& pass = report.require("passes").list().at(1);
    EXPECT_EQ(pass.stringAt("name"), "scale");
    EXPECT_EQ(pass.numberAt("runs"), 2);

    const Json sweep = json("bench scale --repeats 2 --sweep factor=1,5");
    ASSERT_EQ(sweep.require("runs").list().size(), 2U);
    EXPECT_EQ(sweep.require("runs").items[1].stringAt("value"), "5");
    EXPECT_THAT(sweep.stringAt("best"), testing::AnyOf("1", "5"));

    EXPECT_THAT(
        out("bench scale --repeats 2 --print values"),
        AllOf(StartsWith("[0,4,8,12]\n"), HasSubstr("median"), HasSubstr("GB/s"), HasSubstr("  scale ")));
}

TEST_F(CommandLine, CompileShowsTheInterface) {
    EXPECT_THAT(out("compile scale/scale.comp --profile gl45"),
                AllOf(HasSubstr("64 x 1 x 1"), HasSubstr("Values"), HasSubstr("uint factor")));
    EXPECT_THAT(out("compile paint/paint.frag --emit glsl"),
                AllOf(StartsWith("#version 450"), HasSubstr("bottom = vec3(0, 1, 0)")));
    home.write("wide.comp", replaceAll(scaleKernel, "64", "WIDTH"));
    EXPECT_EQ(json("compile wide.comp -D WIDTH=32").require("group_size").list().at(0).number, 32);
    EXPECT_FALSE(json("compile wide.comp", 1).boolAt("ok", true));
}

TEST_F(CommandLine, ListsLessonsDevicesAndHelp) {
    Names folders = listFolder(shippedPath("lessons"));
    std::erase_if(folders,
                  [](const auto& name) { return !isFile(shippedPath("lessons/" + name + "/lesson.json")); });
    Names listed;
    for (const std::string& line : split(trim(out("list")), '\n'))
        listed.push_back(split(line, ' ')[0]);
    EXPECT_THAT(listed, testing::UnorderedElementsAreArray(folders));
    EXPECT_EQ(json("list").list().size(), folders.size());

    EXPECT_THAT(out("info --device software"), ContainsRegex("llvmpipe.*chosen"));
    EXPECT_GE(json("info").require("devices").list().at(0).numberAt("max_group_threads"), 1024);
    EXPECT_THAT(out("--version"), ContainsRegex("^gpulab [0-9]+\\.[0-9]+"));
    EXPECT_THAT(out("--help"), AllOf(HasSubstr("screenshot"), HasSubstr("bench")));
    EXPECT_THAT(out("run --help"), HasSubstr("--print"));
}

TEST_F(CommandLine, ScreenshotsFollowSizeScaleAndPart) {
    const Pixels small = screenshot("paint --window 1000x600");
    EXPECT_EQ(small.width, 1000);
    EXPECT_EQ(small.height, 600);
    EXPECT_TRUE(small.shows(red) && small.shows(green) && small.shows(blue));
    EXPECT_LT(small.centreOf(red).y, small.centreOf(green).y);

    // Twice the window at twice the scale is the same layout.
    const Pixels large = screenshot("paint --window 2000x1200 --scale 2");
    EXPECT_EQ(large.width, 2000);
    EXPECT_NEAR(large.centreOf(blue).x, 2 * small.centreOf(blue).x, 12);
    EXPECT_NEAR(large.centreOf(blue).y, 2 * small.centreOf(blue).y, 12);
    EXPECT_LT(screenshot("paint --window 1000x600 --scale 2").count(blue), small.count(blue));

    const Pixels views = screenshot("paint --window 800x500 --part views --set tint=1");
    EXPECT_TRUE(views.shows(magenta) && views.shows(blue));
    const Pixels second = screenshot("paint --window 800x500 --part 2");
    EXPECT_TRUE(second.shows(blue));
    EXPECT_EQ(second.count(red), 0);

    const Pixels light = screenshot("--window 800x500 --theme light");
    EXPECT_GT(light.values.at(0) & 0xff, 0x80U);
    EXPECT_LT(small.values.at(0) & 0xff, 0x80U);
    EXPECT_FALSE(isFolder(home.path("config")) || isFolder(home.path("data")));
}

} // namespace
} // namespace gpulab::test
