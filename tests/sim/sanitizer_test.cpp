#include "base/json.h"
#include "observed_kernel.h"

namespace gpulab::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Each finding as `kind element line:group/lane ... xcount`, and each pass that was not checked in full.
Names brief(const SanitizerReport& report) {
    Names lines;
    for (const Finding& finding : report.findings) {
        std::string line = toString(finding.kind) + (finding.element.empty() ? "" : " " + finding.element);
        for (const Act& act : finding.acts)
            line += fmt::format(" {}:{}/{}", act.where.line, act.by.groupIndex, act.by.lane);
        lines.push_back(fmt::format("{} x{}", line, finding.count));
    }
    for (const Coverage& pass : report.coverage)
        if (pass.state != Coverage::State::Complete)
            lines.push_back(toString(pass));
    return lines;
}

Names found(std::string_view text, std::uint32_t threads, std::uint32_t groups = 1) {
    return brief(ObservedKernel(text, threads, groups).sanitized());
}

std::string firstMessage(std::string_view text, std::uint32_t threads, std::uint32_t groups = 1) {
    return ObservedKernel(text, threads, groups).sanitized().findings.at(0).message;
}

std::string without(std::string_view text, std::string_view part) {
    EXPECT_THAT(std::string(text), HasSubstr(std::string(part)));
    return replaceAll(std::string(text), part, "");
}

TEST(Bounds, NameTheArrayOfEachSpace) {
    ObservedKernel run(R"(
buffer Data { uint values[]; };
shared uint tile[4][8];
void main() {
    uint own[3] = uint[](1u, 2u, 3u);
    values[id] = 1u;
    tile[me / 2u + 1u][me] = 2u;
    own[me / 2u] = 3u;
    own[0] = values[int(me) - 9];
})",
                       8, 2);
    run.buffer("Data", 13);
    const SanitizerReport report = run.sanitized();
    EXPECT_THAT(brief(report),
                ElementsAre("out-of-bounds tile[4] 6:0/6 x4", "out-of-bounds own[3] 7:0/6 x4",
                            "out-of-bounds values[-9] 8:0/0 x16", "out-of-bounds values[13] 5:1/5 x3"));
    EXPECT_EQ(toString(toDiagnostics(report).at(3)),
              "k.comp:5: error: out of bounds: thread 5 of group 1 writes values[13] here, but values has 13 "
              "elements, 0 to 12 (3 times)");
}

TEST(Bounds, NameAConstantTable) {
    EXPECT_THAT(
        found("const uint table[2] = uint[](1u, 2u); shared uint s[4];\nvoid main() { s[me] = table[me]; }",
              4),
        ElementsAre("out-of-bounds table[2] 2:0/2 x2"));
}

TEST(Bounds, NameTheTexelAndBothCoordinatesOfTheThread) {
    ObservedKernel run(R"(
layout(rgba8) uniform image2D picture;
void main() { imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(1)); })",
                       {4, 4, 1}, {2, 2, 1});
    run.image("picture", 8, 7);
    const SanitizerReport report = run.sanitized();
    EXPECT_THAT(brief(report), ElementsAre("out-of-bounds picture[0, 7] 2:2/12 x8"));
    EXPECT_EQ(report.findings.at(0).message,
              "out of bounds: thread (0, 3) of group (0, 1) writes picture[0, 7] "
              "here, but picture is 8 x 7 texels");
}

TEST(Bounds, ExplainAnIndexThatWrappedAndTheCallThatLedThere) {
    EXPECT_THAT(
        firstMessage(R"(
buffer Data { uint values[]; };
uint load(uint i) { return values[i]; }
void main() { load(me - 1u); })",
                     2),
        testing::AllOf(HasSubstr("values[4294967295] here (called from line 3)"), HasSubstr("is -1 as")));
}

constexpr std::string_view reduction = R"(
buffer Result { uint result[]; };
shared uint sums[8];
void main() {
    sums[me] = id + 1u;
    barrier(); // loaded
    for (uint stride = 4u; stride > 0u; stride /= 2u) {
        if (me < stride)
            sums[me] += sums[me + stride];
        barrier(); // folded
    }
    if (me == 0u)
        result[group] = sums[0];
})";

TEST(SharedRaces, AreFoundForEachMissingBarrierOfAReduction) {
    EXPECT_THAT(found(reduction, 8, 3), IsEmpty());
    EXPECT_THAT(found(without(reduction, "barrier(); // loaded"), 8, 3),
                ElementsAre("race sums[4] 8:0/0 4:0/4 x12"));
    EXPECT_THAT(found(without(reduction, "barrier(); // folded"), 8, 3),
                ElementsAre("race sums[2] 8:0/0 8:0/2 x9"));
    EXPECT_THAT(
        toDiagnostics(ObservedKernel(without(reduction, "barrier(); // loaded"), 8).sanitized()),
        ElementsAre(
            Diagnostic{Severity::Error,
                       {"k.comp", 8},
                       "race: thread 0 of group 0 reads sums[4] here, and thread 4 wrote it at line 4 "
                       "with no barrier between. Put barrier() between the two, where all threads reach it "
                       "(4 times)"},
            Diagnostic{
                Severity::Note, {"k.comp", 4}, "the other access: thread 4 of group 0 writes sums[4] here"}));
}

TEST(SharedRaces, AreFoundWhicheverThreadRunsFirst) {
    const std::string start = "shared uint s;\nvoid main() { uint x;\n";
    EXPECT_THAT(found(start + "if (me == 0u) s = 1u;\nif (me == 1u) x = s; }", 2),
                ElementsAre("race s 4:0/1 3:0/0 x1"));
    EXPECT_THAT(found(start + "if (me == 1u) x = s;\nif (me == 0u) s = 1u; }", 2),
                ElementsAre("race s 4:0/0 3:0/1 x1"));
}

TEST(SharedRaces, AreFoundWhicheverOfManyReadersThenWrites) {
    for (const int writer : {0, 1, 63})
        EXPECT_THAT(found(fmt::format("shared uint s;\nvoid main() {{ if (me == 0u) s = 1u; barrier();\n"
                                      "uint x = s;\nif (me == {}u) s = 2u; }}",
                                      writer),
                          64),
                    ElementsAre(fmt::format("race s 4:0/{} 3:0/{} x1", writer, writer == 0 ? 32 : 0)));
}

TEST(SharedRaces, IncludeLostUpdatesThoughAllStoreOneValue) {
    EXPECT_THAT(found("shared uint n;\nvoid main() { if (me == 0u) n = 0u; barrier();\nn += 1u; }", 4),
                ElementsAre("race n 3:0/0 3:0/3 x4"));
}

TEST(SharedRaces, LeaveOutStoresOfOneValue) {
    EXPECT_THAT(found("shared uint s; void main() { s = 7u; uint x = s; s = 7u; barrier(); x = s; }", 64, 2),
                IsEmpty());
    EXPECT_THAT(found("shared uint s; void main() { s = me / 3u; }", 4),
                ElementsAre("race s 1:0/3 1:0/0 x1"));
    EXPECT_THAT(found("shared uint s; void main() {\nif (me < 2u) s = 7u;\nuint x = s; }", 3),
                ElementsAre("race s 3:0/2 2:0/0 x1"));
    EXPECT_THAT(found("shared uint s; void main() {\nif (me == 0u) s = 1u;\ns = 2u; }", 2),
                ElementsAre("race s 3:0/1 2:0/0 x1"));
}

TEST(SharedRaces, SetAtomicsAgainstPlainAccessesOnly) {
    constexpr std::string_view text = R"(
shared uint n;
void main() {
    if (me == 0u) n = 0u;
    barrier(); // cleared
    atomicAdd(n, 1u);
    barrier(); // counted
    if (me == 3u) { uint x = n; }
})";
    EXPECT_THAT(found(text, 4, 2), IsEmpty());
    EXPECT_THAT(found(without(text, "barrier(); // cleared"), 4), ElementsAre("race n 5:0/1 3:0/0 x3"));
    EXPECT_THAT(found(without(text, "barrier(); // counted"), 4), ElementsAre("race n 7:0/3 5:0/0 x1"));
}

TEST(SharedRaces, AreOrderedBySubgroupBarriersWithinSubgroupsOnly) {
    const std::string text =
        "shared uint s[64];\nvoid main() { s[me] = me; subgroupBarrier();\nuint x = s[me ^ K]; }";
    EXPECT_THAT(found(replaceAll(text, "K", "31u"), 64), IsEmpty());
    EXPECT_THAT(found(replaceAll(text, "K", "32u"), 64), ElementsAre("race s[32] 3:0/0 2:0/32 x64"));
    EXPECT_THAT(found(replaceAll(replaceAll(text, "K", "1u"), "subgroupBarrier", "memoryBarrierShared"), 64),
                ElementsAre("race s[1] 3:0/0 2:0/1 x64"));
}

TEST(BufferRaces, AreFoundBetweenGroupsInEitherOrder) {
    ObservedKernel run(R"(
buffer Data { uint values[]; };
void main() {
    uint x = values[group + 1u];
    barrier();
    if (me == 0u) values[group] = x + 1u;
})",
                       2, 2);
    EXPECT_THAT(brief(run.sanitized()), ElementsAre("race values[1] 5:1/0 3:0/0 x1"));
    run.dispatch.onlyGroups = {1, 0};
    const SanitizerReport report = run.sanitized();
    EXPECT_THAT(brief(report), ElementsAre("race values[1] 3:0/0 5:1/0 x2"));
    EXPECT_THAT(report.findings.at(0).message,
                HasSubstr("thread 0 of group 1 wrote it at line 5; groups run in any order"));
}

TEST(BufferRaces, NeedAMemoryBarrierBeforeTheBarrier) {
    const auto with = [](std::string_view between) {
        return fmt::format(
            "buffer Data {{ uint v[]; }};\nvoid main() {{ v[me] = me;\n{}\nuint x = v[me ^ 1u]; }}", between);
    };
    for (const char* fence : {"memoryBarrierBuffer();", "groupMemoryBarrier();", "memoryBarrier();"})
        EXPECT_THAT(found(with(std::string(fence) + "barrier();"), 2), IsEmpty()) << fence;
    for (const char* between : {"barrier();", "memoryBarrier();", "barrier(); memoryBarrierBuffer();",
                                "memoryBarrierImage(); barrier();"})
        EXPECT_THAT(found(with(between), 2), ElementsAre("race v[1] 4:0/0 2:0/1 x2")) << between;
    EXPECT_THAT(firstMessage(with("barrier();"), 2), HasSubstr("needs memoryBarrierBuffer() before it"));
    EXPECT_THAT(
        found("buffer Data { uint v[]; }; void main() { uint x = v[me ^ 1u]; barrier(); v[me] = 1u; }", 2),
        IsEmpty());
}

TEST(BufferRaces, AreFoundThroughTwoNamesForOneBuffer) {
    ObservedKernel run(R"(
readonly buffer Quads { uvec4 quads[]; };
writeonly buffer Words { uint words[]; };
void main() {
    if (me == 0u) { uvec4 q = quads[1]; }
    if (me == 1u) words[6] = 1u;
})",
                       2);
    EXPECT_THAT(brief(run.sanitized()), IsEmpty());
    run.dispatch.buffers["Words"] = run.dispatch.buffers["Quads"];
    EXPECT_THAT(brief(run.sanitized()), ElementsAre("race words[6] 5:0/1 4:0/0 x1"));
}

TEST(BufferRaces, LeaveOutAtomicsAndOneValueFromAllGroups) {
    EXPECT_THAT(found(R"(
buffer Data { uint changed; uint count; uint list[]; };
void main() { changed = 1u; list[atomicAdd(count, changed)] = id; })",
                      16, 4),
                IsEmpty());
    EXPECT_THAT(
        found("buffer Data { uint n; }; void main() {\natomicAdd(n, 1u);\nif (id == 3u) n *= 2u; }", 1, 4),
        ElementsAre("race n 3:3/0 2:0/0 x2"));
}

TEST(ImageRaces, CompareWholeTexels) {
    const std::string text = "layout(rgba8) uniform image2D picture;\n"
                             "void main() { imageStore(picture, ivec2(me, 1), vec4(1, 0, 0, ALPHA)); }";
    ObservedKernel same(replaceAll(text, "ALPHA", "1"), 4, 2);
    same.image("picture", 4, 2);
    EXPECT_THAT(brief(same.sanitized()), IsEmpty());
    ObservedKernel different(replaceAll(text, "ALPHA", "group"), 4, 2);
    different.image("picture", 4, 2);
    EXPECT_THAT(brief(different.sanitized()), ElementsAre("race picture[0, 1] 2:1/0 2:0/0 x4"));
}

TEST(HandOver, LetsTheLastGroupReadAllAndResetTheCounter) {
    constexpr std::string_view text = R"(
coherent buffer Data { uint done; uint total; uint partial[]; };
shared bool last;
void main() {
    partial[id] = id + 1u;
    memoryBarrierBuffer();
    barrier();
    if (me == 0u) last = atomicAdd(done, 1u) == gl_NumWorkGroups.x - 1u;
    barrier();
    if (!last) return;
    for (uint i = me; i < gl_NumWorkGroups.x * 4u; i += 4u)
        atomicAdd(total, partial[i ^ 1u]);
    if (me == 1u) done = 0u;
})";
    ObservedKernel run(text, 4, 50);
    EXPECT_THAT(brief(run.sanitized()), IsEmpty());
    EXPECT_EQ(run.memory["Data"][1], 200 * 201 / 2);
    EXPECT_THAT(found(without(text, "memoryBarrierBuffer();"), 4, 50),
                testing::Contains("race partial[1] 11:49/0 4:0/1 x200"));
    EXPECT_THAT(found(replaceAll(std::string(text), "memoryBarrierBuffer", "groupMemoryBarrier"), 4, 50),
                testing::Contains("race partial[1] 11:49/0 4:0/1 x196"));
}

constexpr std::string_view lookBack = R"(
coherent buffer Data { uint ready[64]; uint sums[64]; };
void main() {
    if (group > 0u) while (atomicOr(ready[group - 1u], 0u) == 0u) {}
    uint before = group > 0u ? sums[group - 1u] + sums[0] : 1u;
    sums[group] = before;
    memoryBarrierBuffer();
    atomicExchange(ready[group], 1u);
})";

TEST(HandOver, PassesAlongAChainOfFlags) {
    EXPECT_THAT(found(lookBack, 1, 20), IsEmpty());
    EXPECT_THAT(found(without(lookBack, "memoryBarrierBuffer();"), 1, 20),
                ElementsAre("race sums[0] 4:1/0 5:0/0 x38"));
}

TEST(HandOver, AChainTooLongToFollowIsNotCalledClean) {
    const std::string longer = replaceAll(replaceAll(std::string(lookBack), "[64]", "[5000]"), "+ sums[0]",
                                          "+ (group == 4999u ? sums[0] : 0u)");
    const auto foundIn = [&](std::uint32_t groups) {
        ObservedKernel run(longer, 1, groups);
        run.buffer("Data", 10000);
        return brief(run.sanitized());
    };
    EXPECT_THAT(foundIn(4999), IsEmpty());
    EXPECT_THAT(foundIn(5000), ElementsAre(HasSubstr("too long to follow")));
}

TEST(HandOver, DoesNotCoverWhatComesAfterTheFenceOrGoesThroughAnotherWord) {
    const std::string late =
        replaceAll(std::string(lookBack), "atomicExchange", "sums[group]++; atomicExchange");
    EXPECT_THAT(found(late, 1, 2), ElementsAre("race sums[0] 4:1/0 7:0/0 x2"));
    const std::string ownFlag =
        replaceAll(std::string(lookBack), "ready[group - 1u], 0u) == 0u", "ready[group], 0u) > 0u");
    EXPECT_THAT(found(ownFlag, 1, 2), ElementsAre("race sums[0] 4:1/0 5:0/0 x2"));
}

TEST(HandOver, NeedsTheAtomicsResultToBeUsed) {
    EXPECT_THAT(found(R"(
coherent buffer Data { uint done; uint parts[]; };
void main() {
    parts[group] = 1u;
    memoryBarrier();
    atomicAdd(done, 1u);
    if (group == 3u) { uint x = parts[0]; }
})",
                      1, 4),
                ElementsAre("race parts[0] 6:3/0 3:0/0 x1"));
}

TEST(HandOver, WorksBetweenThreadsOfAGroup) {
    constexpr std::string_view text = R"(
shared uint done, parts[8];
void main() {
    if (me == 0u) done = 0u;
    barrier();
    parts[me] = me;
    memoryBarrierShared();
    if (atomicAdd(done, 1u) == 7u) { uint x = parts[2]; }
})";
    EXPECT_THAT(found(text, 8, 2), IsEmpty());
    EXPECT_THAT(found(without(text, "memoryBarrierShared();"), 8),
                ElementsAre("race parts[2] 7:0/7 5:0/2 x1"));
}

TEST(HandOver, GoesThroughAPlainFlagWhoseRaceIsDeclared) {
    const SanitizerReport report = ObservedKernel(R"(
coherent volatile buffer Data { uint ready[64]; uint sums[64]; };
void main() {
    if (group > 0u) while (ready[group - 1u] == 0u) {} // gpulab: race
    sums[group + 1u] = sums[group] + 1u;
    memoryBarrierBuffer();
    ready[group] = 1u; // gpulab: race
})",
                                                  1, 4)
                                       .sanitized();
    EXPECT_THAT(brief(report), IsEmpty());
    EXPECT_EQ(report.intendedRaces.size(), 1);
}

TEST(IntendedRaces, AreDeclaredOnEitherLineOrACall) {
    constexpr std::string_view text = R"(
shared uint s;
void put() { s = 1u; } WRITE
void main() {
    if (me == 0u) put(); CALL
    if (me != 0u) { uint x = s; } READ
    ELSEWHERE
})";
    for (const std::string_view place : {"WRITE", "CALL", "READ", "ELSEWHERE"}) {
        std::string marked(text);
        for (const char* name : {"WRITE", "CALL", "READ", "ELSEWHERE"})
            marked = replaceAll(marked, name, name == place ? "// any will do (gpulab: race)" : "");
        const SanitizerReport report = ObservedKernel(marked, 4).sanitized();
        EXPECT_EQ(report.clean(), place != "ELSEWHERE") << place;
        EXPECT_EQ((report.clean() ? report.intendedRaces : report.findings).at(0).count, 3) << place;
    }
}

TEST(Unwritten, SharedMemoryIsNewInEachGroup) {
    EXPECT_THAT(found(R"(
shared uint s[4];
void main() {
    if (id < 6u) s[me] = 1u;
    barrier();
    uint x = s[3u - me];
})",
                      4, 2),
                ElementsAre("unwritten s[3] 5:1/0 x2"));
    EXPECT_THAT(found("shared uint n; void main() { atomicAdd(n, 1u); }", 4, 3),
                ElementsAre("unwritten n 1:0/0 x3"));
    EXPECT_THAT(found("shared uint n; void main() { atomicExchange(n, 1u); }", 4), IsEmpty());
}

TEST(Unwritten, PartsThatAreOnlyCopiedAlongAreNoFault) {
    const auto use = [](std::string_view line) {
        return found(fmt::format("struct Job {{ uint cost; uint spare; }}; shared Job job; shared vec4 v;\n"
                                 "void main() {{ job.cost = 1u; v.xyz = vec3(1);\n{} }}",
                                 line),
                     1);
    };
    EXPECT_THAT(use("Job copy = job; uint x = copy.cost;"), IsEmpty());
    EXPECT_THAT(use("Job copy = job; uint x = copy.spare;"), ElementsAre("unwritten job.spare 3:0/0 x1"));
    EXPECT_THAT(use("vec3 x = v.xyz;"), IsEmpty());
    EXPECT_THAT(use("vec4 x = v;"), ElementsAre("unwritten v.w 3:0/0 x1"));
    EXPECT_THAT(use("vec2 x = v.zw;"), ElementsAre("unwritten v.w 3:0/0 x1"));
}

TEST(Unwritten, RecordFieldsAreRememberedFromProducerToConsumer) {
    const Layout job{
        .kind = Layout::Kind::Struct, .size = 8, .children = {{.name = "id"}, {.name = "cost", .offset = 4}}};
    ObservedKernel producer("buffer Arena { uint words[]; }; void main() {\n"
                            "words[4u + 2u * me] = me; if (me != 2u) words[5u + 2u * me] = 0u; }",
                            4);
    RecordMemory records{producer.dispatch.buffers["Arena"].data(), {{"Job", 16, 4, job}}};
    producer.records = &records;
    EXPECT_THAT(brief(producer.sanitized()), IsEmpty());

    ObservedKernel consumer("readonly buffer Arena { uint words[]; }; void main() {\n"
                            "uint x = words[0] + words[4u + 2u * me] + words[5u + 2u * me]; }",
                            4);
    consumer.dispatch.buffers = producer.dispatch.buffers;
    consumer.records = &records;
    EXPECT_THAT(brief(consumer.sanitized()), ElementsAre("unwritten Job[2].cost 2:0/2 x1"));
    records.markWritten(16, 32);
    EXPECT_THAT(brief(consumer.sanitized()), IsEmpty());
}

TEST(Unwritten, TranslatedCodeCopiesARecordThroughNestedHelpers) {
    Layout place = vectorLayout(Scalar::F32, 2);
    place.name = "place";
    place.typeName = "float2";
    const Layout job{
        .kind = Layout::Kind::Struct, .size = 12, .children = {place, {.name = "cost", .offset = 8}}};
    const auto use = [&](std::string_view line) {
        ObservedKernel run(fmt::format(R"(
readonly buffer Arena {{ uint words[]; }}; struct Job {{ vec2 place; uint cost; }};
vec2 load_input_float2(uint at) {{ return vec2(words[at], words[at + 1u]); }}
Job load_input_Job(uint at) {{ return Job(load_input_float2(at), words[at + 2u]); }}
void main() {{ {} }})",
                                       line),
                           1);
        for (Site& site : run.kernel.sites)
            if (site.function.starts_with("load_"))
                site = {{"k.comp", 4}, true, site.function, site.glslLine, site.caller};
        RecordMemory records{run.dispatch.buffers["Arena"].data(), {{"Job", 0, 1, job}}, {true, false, true}};
        run.records = &records;
        return brief(run.sanitized());
    };
    EXPECT_THAT(use("Job job = load_input_Job(0u); uint x = job.cost;"), IsEmpty());
    EXPECT_THAT(use("Job job = load_input_Job(0u); vec2 x = job.place;"),
                ElementsAre("unwritten Job[0].place.y 4:0/0 x1"));
    EXPECT_THAT(use("vec2 x = load_input_float2(0u);"), ElementsAre("unwritten Job[0].place.y 4:0/0 x1"));
}

TEST(Barriers, MustBeReachedByAllOrNone) {
    const std::string early = "void main() { if (id >= 6u) return;\nbarrier(); }";
    EXPECT_THAT(found(early, 4, 3), ElementsAre("divergent-barrier 2:1/0 2:1/2 x1"));
    EXPECT_THAT(firstMessage(early, 4, 3),
                HasSubstr("only 2 of 4 threads reach the barrier here: thread 0 of "
                          "group 1 does, but thread 2 has already returned"));
    EXPECT_THAT(found("void main() { for (uint i = 0u; i < me; i++)\nbarrier(); }", 4),
                ElementsAre("divergent-barrier 2:0/1 2:0/0 x3"));
    EXPECT_THAT(found("void main() { if (group == 1u) barrier(); if (me == 0u) memoryBarrier(); }", 4, 3),
                IsEmpty());
}

TEST(Arithmetic, DivisionByZeroIsAlwaysFoundAndTheFirstNanOnRequest) {
    const ObservedKernel run(R"(
void main() {
    uint q = 7u % (id ^ 5u);
    float root = sqrt(2.0 - float(me));
    float again = log(root - 5.0);
})",
                             4, 2);
    EXPECT_THAT(brief(run.sanitized()), ElementsAre("division-by-zero 2:1/1 x1"));
    EXPECT_THAT(brief(run.sanitized({.firstNan = true})),
                ElementsAre("nan 3:0/3 x1", "division-by-zero 2:1/1 x1"));
}

TEST(Coverage, SaysWhatWasLeftOut) {
    ObservedKernel some("void main() {}", 4, 10);
    some.dispatch.onlyGroups = {0, 9};
    EXPECT_THAT(brief(some.sanitized()), ElementsAre("checked 2 of 10 groups"));
    EXPECT_FALSE(some.sanitized().clean());

    ObservedKernel endless("void main() {\nwhile (group == 1u) {} }", 4, 3);
    endless.dispatch.stepBudget = 100'000;
    EXPECT_THAT(brief(endless.sanitized()),
                ElementsAre(HasSubstr("checked 1 of 3 groups: the simulator gave up")));

    ObservedKernel unbound("buffer Data { uint n; }; void main() { n = 1u; }", 1);
    unbound.dispatch.buffers.clear();
    EXPECT_EQ(unbound.sanitized().coverage.at(0).state, Coverage::State::Unsupported);
    EXPECT_EQ(summary(unbound.sanitized()), "nothing was checked; 1 pass not checked");
}

TEST(Report, FoldsDispatchesAndBecomesJson) {
    const ObservedKernel run(without(reduction, "barrier(); // loaded"), 8, 2);
    SanitizerReport report = run.sanitized();
    report.add(run.sanitized());
    report.notChecked("draw", "it is a draw pass");
    EXPECT_EQ(summary(report), "1 finding in 1 pass; 1 pass not checked");
    EXPECT_EQ(toDiagnostics(report).back().message, "pass 'draw': not checked: it is a draw pass");

    const Json json = Json::parse(toJson(report).dump(), "report.json");
    EXPECT_FALSE(json.boolAt("clean", true));
    const Json& finding = json.require("findings").list().at(0);
    EXPECT_EQ(finding.numberAt("count"), 16);
    EXPECT_EQ(finding.stringAt("variable"), "sums");
    EXPECT_EQ(finding.require("accesses").list().at(1).require("thread").list().at(0).asNumber(), 4);
    EXPECT_EQ(json.require("coverage").list().at(0).numberAt("groups_run"), 4);
    EXPECT_EQ(json.require("coverage").list().at(1).stringAt("state"), "not-checked");
}

TEST(Report, UsesTheUsersNames) {
    const ObservedKernel run("buffer B { uint items[]; } out_; void main() { out_.items[3] = me; }", 2);
    Subject subject = run.subject();
    subject.names = {{"out_.items", "out"}};
    SanitizerReport report;
    sanitize(subject, report);
    EXPECT_THAT(brief(report), ElementsAre("race out[3] 1:0/1 1:0/0 x1"));
}

} // namespace
} // namespace gpulab::sim
