// Expected counters are worked out from the rules of the hardware: warps of 32, sectors of 32 bytes, 32
// banks.
#include "base/files.h"
#include "base/json.h"
#include "base/paths.h"
#include "base/text.h"
#include "child.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr double launched = 1 << 20, warps = launched / 32;

class ProfileCommand : public testing::Test {
protected:
    /// `body` is line 4. It is shown with 256 threads, and has 2^20 at full size.
    void writeLesson(const std::string& body, const std::string& moreKeys = "") const {
        home.write("l/k.comp", kernelWith(body));
        home.write("l/lesson.json", R"({ "format": 1, "params": { "n": { "type": "uint", "value": 256 } },
            "full_size": { "name": "a million", "set": { "n": 1048576 } },
            "resources": { "a": { "buffer": "uint", "count": "8 * n" }, "b": { "buffer": "uint", "count": "n" } },
            "passes": [{ "name": "k", "compute": "k.comp", "threads": "n" }])" +
                                        moreKeys + "}");
    }
    static std::string kernelWith(const std::string& body) {
        return "layout(local_size_x = 256) in; buffer A { uint a[]; }; buffer B { uint b[]; };\n"
               "shared uint tile[2048]; void main() {\n"
               "uint i = gl_GlobalInvocationID.x, t = gl_LocalInvocationIndex;\n" +
               body + "\n}\n";
    }
    Outcome gpulab(const std::string& arguments) const {
        Words command = split(arguments, ' ');
        command.insert(command.begin(), GPULAB_BINARY);
        return runToEnd(command, home.path());
    }
    Json report(const std::string& arguments) const {
        const Outcome outcome = gpulab("profile --json " + arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return Json::parse(outcome.out, "stdout");
    }
    Json passWith(const std::string& body) const {
        writeLesson(body);
        return report("l --full-size").require("passes").list().at(0);
    }
    double counter(const std::string& name, const std::string& body) const {
        return passWith(body).require("counters").numberAt(name);
    }

    TempFolder home;
};

TEST_F(ProfileCommand, CountsSectors) {
    EXPECT_EQ(counter("sectors", "b[i] = a[i];"), warps * (4 + 4));
    EXPECT_EQ(counter("sectors", "b[i] = a[8u * i];"), warps * (32 + 4));
    EXPECT_EQ(counter("sectors", "b[i] = a[i + 1u];"), warps * (5 + 4));
}

TEST_F(ProfileCommand, CountsBankConflicts) {
    const auto conflicts = [&](const std::string& index) {
        return counter("bank_conflicts", "tile[t] = i; barrier(); b[i] = tile[" + index + "];");
    };
    EXPECT_EQ(conflicts("255u - t"), 0);
    EXPECT_EQ(conflicts("3u * t"), 0);
    EXPECT_EQ(conflicts("t / 32u"), 0);
    EXPECT_EQ(conflicts("2u * t"), warps * 1);
    EXPECT_EQ(conflicts("8u * t"), warps * 7);
}

TEST_F(ProfileCommand, CountsLanesBarriersAndAtomics) {
    const std::string work =
        "{ uint x = a[i]; for (uint r = 0u; r < 500u + a[0]; r++) x = x * x + r; b[i] = x; }";
    EXPECT_NEAR(counter("busy_lanes", "if (t % 4u == 0u)" + work), 0.25, 0.02);
    EXPECT_NEAR(counter("busy_lanes", "if (t < 64u)" + work), 1, 0.02);
    EXPECT_EQ(counter("barriers", "tile[t] = i; barrier(); b[i] = tile[255u - t]; barrier();"), 2 * warps);
    EXPECT_EQ(counter("atomics", "atomicAdd(b[i], a[i]);"), launched);
}

TEST_F(ProfileCommand, WhatACompilerWouldDropCostsNothing) {
    EXPECT_EQ(counter("instructions", "float x = sin(float(i)); uint s = 0u;"
                                      "for (uint r = 0u; r < 9u; r++) s += r; b[i] = a[i] + s;"),
              counter("instructions", "b[i] = a[i] + 36u;"));
}

TEST_F(ProfileCommand, NamesTheCauseAndItsLine) {
    writeLesson("uint x = a[8u * i];\nb[i] = x;");
    const Json pass = report("l --set n=4194304").require("passes").list().at(0);
    EXPECT_EQ(pass.stringAt("explanation"),
              "Each read uses 4 of the 32 bytes that it fetches: k.comp, line 4");
    EXPECT_EQ(pass.require("lines").list().at(0).numberAt("line"), 4);
    EXPECT_THAT(
        gpulab("profile l --set n=4194304").out,
        AllOf(HasSubstr("NVIDIA H200"), HasSubstr("usual error"), HasSubstr("uses 4 of the 32 bytes")));
    EXPECT_EQ(report("l").stringAt("gpu"), "h200");
    EXPECT_EQ(report("l").require("passes").list().at(0).stringAt("limit"), "launch");
}

TEST_F(ProfileCommand, GivesNoNumberWhereItCannotJudge) {
    const Json endless = passWith("while (a[i] == 0u) b[i]++;");
    EXPECT_EQ(endless.require("predicted_ms").kind, Json::Kind::Null);
    EXPECT_NE(endless.stringAt("why_unknown"), "");
    home.write("paint.frag", "out vec4 colour; void main() { colour = vec4(1); }");
    EXPECT_EQ(report("paint.frag").require("passes").list().at(0).require("predicted_ms").kind,
              Json::Kind::Null);
}

TEST_F(ProfileCommand, TakesACardFromAFile) {
    writeLesson("b[i] = a[i];");
    const std::string shipped = readFile(shippedPath("assets/cards/h200.json"));
    const std::size_t start = shipped.find("\"launch\":");
    const auto writeCard = [&](const std::string& launch) {
        home.write("mine.json",
                   std::string(shipped).replace(start, shipped.find(',', start) - start, launch));
    };
    writeCard("\"launch\": 100000");
    const Json mine = report("l --gpu mine.json");
    EXPECT_EQ(mine.stringAt("gpu"), "mine");
    EXPECT_NEAR(mine.require("passes").list().at(0).numberAt("predicted_ms"), 0.1, 0.002);

    writeCard("\"launch\": -1");
    const Outcome broken = gpulab("profile l --gpu mine.json");
    EXPECT_EQ(broken.status, 2);
    EXPECT_THAT(broken.err, testing::ContainsRegex("mine.json:[0-9]+.*a number from 500"));
    EXPECT_THAT(gpulab("profile l --gpu h2000").err, HasSubstr("no shipped card"));
}

// So the figures come from the microbenchmarks alone, and are renewed when the model changes.
TEST_F(ProfileCommand, TheShippedCardIsWhatItsMeasurementsGive) {
    ASSERT_EQ(gpulab("calibrate --from h200 -o again.json").status, 0);
    const Json again = Json::parse(readFile(home.path("again.json")), "again.json");
    const Json shipped = Json::parse(readFile(shippedPath("assets/cards/h200.json")), "h200.json");
    for (const Json& figure : shipped.require("figures").members())
        EXPECT_NEAR(again.require("figures").numberAt(figure.name), figure.number, 0.02 * figure.number)
            << figure.name;
}

TEST_F(ProfileCommand, AHandoutLabelsPredictedAndRecordedTimes) {
    writeLesson("b[i] = a[i];");
    home.write("l/then.json", gpulab("bench l --json --repeats 5").out);
    writeLesson("b[i] = a[i];", R"(, "recorded": "then.json")");
    ASSERT_EQ(gpulab("handout l --device software -o l.html").status, 0);
    EXPECT_THAT(readFile(home.path("l.html")), AllOf(HasSubstr("redicted for NVIDIA H200, usual error"),
                                                     HasSubstr("Recorded by the lesson")));
}

TEST_F(ProfileCommand, ACheckBoundsACounter) {
    const auto check = [&](const std::string& stride, const std::string& name) {
        const std::string body = "tile[t * STRIDE] = i; barrier();\nb[i] = tile[(255u - t) * STRIDE];";
        writeLesson(replaceAll(body, "STRIDE", stride),
                    fmt::format(R"(, "tasks": [{{ "id": "t", "title": "T", "check": {{ "compare": "b",
                        "speed": {{ "counters": {{ "{}": {{ "max": 0 }} }} }} }} }}])",
                                name));
        home.write("l/solution/k.comp", kernelWith(replaceAll(body, "STRIDE", "1u")));
        return gpulab("check l --device virtual");
    };
    EXPECT_EQ(check("3u", "bank_conflicts").status, 0);
    const Outcome missed = check("2u", "bank_conflicts");
    EXPECT_EQ(missed.status, 1);
    // Eight warps, each with one more round to write and one to read.
    EXPECT_THAT(missed.out, HasSubstr("bank_conflicts is 16, and must be at most 0: see k.comp, line"));
    const Outcome misspelt = check("3u", "bank_conflict");
    EXPECT_EQ(misspelt.status, 2);
    EXPECT_THAT(misspelt.out + misspelt.err, HasSubstr("'bank_conflicts'"));
}

} // namespace
} // namespace gpulab::test
