#include "observed_kernel.h"
#include "sim/inspect/inspect.h"

namespace gpulab::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Inspection inspected(const ObservedKernel& run, std::uint64_t group, std::uint32_t lane,
                     const TraceLimits& limits = {}) {
    Inspection inspection;
    inspectThread(run.subject(), group, lane, inspection, limits);
    return inspection;
}

/// A variable of the given frame, or else a shared one.
std::uint32_t slotOf(const Trace& trace, const TraceCursor& cursor, std::string_view name,
                     std::size_t up = 0) {
    for (const std::uint32_t slot : cursor.stack().at(up).variables)
        if (trace.variables[slot].name == name)
            return slot;
    for (std::uint32_t slot = 0; slot < trace.variables.size(); ++slot)
        if (trace.variables[slot].shared && trace.variables[slot].name == name)
            return slot;
    throw std::runtime_error(fmt::format("no {} at line {}", name, cursor.where().line));
}

TEST(LastWriter, IsFoundForAnElementAndATexel) {
    ObservedKernel run(R"(
buffer Data { uint values[]; };
layout(rgba8) uniform image2D picture;
void main() {
    values[id] = 1u;
    if (id == 6u) atomicAdd(values[1], 1u);
    imageStore(picture, ivec2(3u - me, group), vec4(1));
})",
                       4, 3);
    run.image("picture", 4, 3);
    const auto writerOf = [&](std::span<const char> bytes) {
        std::optional<Writer> writer;
        findLastWriter(run.subject(), bytes, writer);
        return writer ? fmt::format("{} {} {} at {}, of {}", toString(writer->act.by), writer->act.verb,
                                    writer->element, writer->act.where.line, writer->writes)
                      : "nobody";
    };
    const std::span<const char> values = run.dispatch.buffers["Data"];
    EXPECT_EQ(writerOf(values.subspan(36, 4)), "thread 1 of group 2 writes values[9] at 4, of 1");
    EXPECT_EQ(writerOf(values.subspan(4, 4)), "thread 2 of group 1 atomically updates values[1] at 5, of 2");
    EXPECT_EQ(writerOf(values.subspan(48, 4)), "nobody");
    EXPECT_EQ(writerOf(run.dispatch.images["picture"].bytes.subspan(16, 4)),
              "thread 3 of group 1 writes picture[0, 1] at 6, of 1");
}

constexpr std::string_view stepped = R"(
shared uint sums[4];
uint twice(uint x) {
    return 2u * x;
}
void main() {
    uint own = id + 10u;
    vec2 place = vec2(me, 0.5);
    sums[me] = twice(own);
    barrier();
    if (me < 2u)
        sums[me] += sums[me + 2u];
    own = 0u;
})";

TEST(Trace, ShowsEachLineWithTheGroupBesideIt) {
    const Trace trace = inspected(ObservedKernel(stepped, 4, 3), 1, 1).trace;
    EXPECT_TRUE(trace.finished);
    EXPECT_EQ(trace.cut, "");
    TraceCursor cursor(trace);
    const auto value = [&](std::string_view name, std::uint32_t lane, std::size_t up = 0) {
        return cursor.value(slotOf(trace, cursor, name, up), lane);
    };
    const auto runTo = [&](int direction, int line) {
        cursor.seek(cursor.until(direction, {{"k.comp", line}}));
        ASSERT_EQ(cursor.where().line, line);
    };

    runTo(1, 3);
    ASSERT_EQ(cursor.stack().size(), 2);
    EXPECT_EQ(cursor.stack()[0].function, "twice");
    EXPECT_EQ(cursor.stack()[1].where.line, 8);
    EXPECT_EQ(value("x", 1), "15");
    EXPECT_EQ(value("x", 3), "17");
    EXPECT_EQ(value("place", 1, 1), "(1, 0.5)");

    runTo(1, 11);
    EXPECT_EQ(value("sums", 1), "[28, 30, 32, 34]");
    EXPECT_EQ(cursor.state(0), LaneState::Here);
    EXPECT_EQ(cursor.state(2), LaneState::Elsewhere);
    EXPECT_THAT(cursor.step().events, testing::UnorderedElementsAre(
                                          "reads sums[3] = 34", "reads sums[1] = 30", "writes sums[1] = 64"));

    runTo(1, 12);
    EXPECT_EQ(value("sums", 1), "[60, 64, 32, 34]");
    EXPECT_TRUE(cursor.changed(slotOf(trace, cursor, "sums"), 1, 4, 4));
    EXPECT_FALSE(cursor.changed(slotOf(trace, cursor, "sums"), 1, 8, 8));
    EXPECT_EQ(value("own", 1), "15");
    cursor.seek(trace.steps.size());
    EXPECT_EQ(value("own", 1), "0");
    EXPECT_EQ(cursor.state(1), LaneState::Finished);

    runTo(-1, 7);
    EXPECT_EQ(value("sums", 1), "[0, 0, 0, 0]");
    EXPECT_EQ(value("own", 2), "16");
}

TEST(Trace, TellsUnwrittenSharedMemoryFromZeros) {
    const Trace trace = inspected(ObservedKernel(R"(
shared uint tile[4];
void main() {
    if (me < 2u) tile[me] = 0u;
    barrier();
    uint got = tile[me];
})",
                                                 4),
                                  0, 3)
                            .trace;
    TraceCursor cursor(trace);
    const std::uint32_t tile = slotOf(trace, cursor, "tile");
    EXPECT_TRUE(cursor.unwritten(tile, 0, 16));
    cursor.seek(cursor.until(1, {{"k.comp", 5}}));
    EXPECT_FALSE(cursor.unwritten(tile, 4, 4));
    EXPECT_TRUE(cursor.unwritten(tile, 8, 8));
    EXPECT_THAT(cursor.step().events, testing::ElementsAre("reads tile[3], which nothing wrote"));
}

TEST(Trace, StepsOverAndOutOfCalls) {
    const Trace trace = inspected(ObservedKernel(stepped, 4), 0, 3).trace;
    TraceCursor cursor(trace);
    std::vector<int> lines;
    for (; cursor.position() + 1 < trace.steps.size(); cursor.seek(cursor.over(1)))
        if (cursor.where().line > 5 && !contains(lines, cursor.where().line))
            lines.push_back(cursor.where().line);
    EXPECT_THAT(lines, ElementsAre(6, 7, 8, 9, 10, 12));
    cursor.seek(cursor.until(-1, {{"k.comp", 3}}));
    cursor.seek(cursor.over(-1, true));
    EXPECT_EQ(cursor.where().line, 8);
}

TEST(Trace, SaysWhereItWasCut) {
    const ObservedKernel run("void main() {\nuint n = me;\nfor (int i = 0; i < 1000; i++)\nn += 2u; }", 8);
    const Trace trace = inspected(run, 0, 5, {.steps = 100, .otherValues = 200}).trace;
    EXPECT_EQ(trace.steps.size(), 100);
    EXPECT_FALSE(trace.finished);
    EXPECT_THAT(trace.cut, testing::AllOf(HasSubstr("stops after 100 steps"), HasSubstr("other threads")));
    TraceCursor cursor(trace);
    for (int round = 0; round < 21; ++round)
        cursor.seek(cursor.until(1, {{"k.comp", 4}}));
    EXPECT_EQ(cursor.value(slotOf(trace, cursor, "n"), 5), "45");
    EXPECT_EQ(cursor.value(slotOf(trace, cursor, "n"), 4), "?");
    EXPECT_THAT([&] { inspected(run, 1, 0); },
                testing::ThrowsMessage<Error>(HasSubstr("no thread 0 of group 1")));
}

TEST(Trace, FormatsValuesByType) {
    const Trace trace = inspected(ObservedKernel(R"(
struct Hit { bool found; ivec2 at; float far[2]; };
void main() {
    Hit hit = Hit(true, ivec2(-1, 2), float[](0.25, 8.0));
    hit.found = false;
})",
                                                 1),
                                  0, 0)
                            .trace;
    TraceCursor cursor(trace);
    cursor.seek(cursor.until(1, {{"k.comp", 4}}));
    const std::uint32_t hit = slotOf(trace, cursor, "hit");
    EXPECT_EQ(cursor.value(hit, 0), "{found: true, at: (-1, 2), far: [0.25, 8]}");
    EXPECT_EQ(formatValue(trace.variables[hit].layout, cursor.bytes(hit, 0).data(), 2),
              "{found: true, at: (-1, ...), ...}");
}

AccessCost strided(std::uint32_t stride, std::uint32_t size, bool shared, std::uint32_t start = 0) {
    std::vector<std::uint32_t> offsets(32);
    for (std::uint32_t lane = 0; lane < 32; ++lane)
        offsets[lane] = start + lane * stride;
    return costOf(offsets, size, shared);
}

TEST(MemoryModel, CountsRoundsOfTheBanks) {
    EXPECT_EQ(strided(4, 4, true).ways, 1);
    EXPECT_EQ(strided(0, 4, true).ways, 1);
    EXPECT_EQ(strided(8, 4, true).ways, 2);
    EXPECT_EQ(strided(12, 4, true).ways, 1);
    EXPECT_EQ(strided(32 * 4, 4, true).bankConflicts, 31);
    EXPECT_EQ(strided(33 * 4, 4, true).bankConflicts, 0);
    EXPECT_EQ(strided(16, 16, true).transactions, 4);
    EXPECT_EQ(strided(16, 16, true).bankConflicts, 0);
    EXPECT_EQ(costOf(std::vector<std::uint32_t>(32, 0), 4, true, true).transactions, 32);
}

TEST(MemoryModel, CountsSectors) {
    EXPECT_EQ(strided(4, 4, false).transactions, 4);
    EXPECT_EQ(strided(4, 4, false, 4).transactions, 5);
    EXPECT_EQ(strided(0, 4, false).transactions, 1);
    EXPECT_EQ(strided(16, 16, false).transactions, 16);
    EXPECT_EQ(strided(256, 4, false).transactions, 32);
    EXPECT_EQ(strided(256, 4, false).ideal, 4);
    EXPECT_EQ(strided(1, 1, false).ideal, 1);
    EXPECT_EQ(costOf(std::vector<std::uint32_t>(32, 0), 4, false, true).transactions, 32);
    EXPECT_EQ(costOf(std::vector<std::uint32_t>{0, 4, 4, 8, 32}, 4, false, true).transactions, 2 + 1);
}

/// The writes of a 256-thread tree, whose thread `me` adds into `at` if `busy`.
AccessPicture::Line treeWrites(std::string_view loop, std::string_view busy, std::string_view at) {
    const ObservedKernel run(fmt::format(R"(
buffer Data {{ uint values[]; }};
shared uint tree[256];
void main() {{
    tree[me] = values[id];
    for ({0}) {{
        barrier();
        if ({1}) tree[{2}] += tree[{2} + s];
    }}
}})",
                                         loop, busy, at),
                             256, 2);
    const AccessPicture picture = inspected(run, 1, 0).picture;
    const AccessPicture::Line& load = picture.lines.at(0);
    EXPECT_EQ(load.cost.transactions, 32);
    EXPECT_EQ(load.executions.at(0).lowest + " " + load.executions.at(0).highest, "values[256] values[511]");
    EXPECT_EQ(picture.lines.size(), 4);
    EXPECT_EQ(picture.lines.back().verb, "writes");
    EXPECT_EQ(picture.lines.back().where.line, 7);
    return picture.lines.back();
}

TEST(AccessPicture, TellsTheRungsOfAReductionApart) {
    constexpr std::string_view rising = "uint s = 1u; s < 256u; s *= 2u";
    // Scattered threads keep 8, 8, 8, 8, 8, 4, 2 and 1 warps busy, each within one row of the banks.
    const AccessCost divergent = treeWrites(rising, "me % (2u * s) == 0u", "me").cost;
    EXPECT_EQ(divergent.requests, 47);
    EXPECT_EQ(divergent.bankConflicts, 0);

    // Packed threads need 4, 2, 1, 1, 1, 1, 1 and 1 warps, of 2, 4, 8, 8, 8, 4, 2 and 1 rounds.
    const AccessPicture::Line packed = treeWrites(rising, "2u * s * me < 256u", "2u * s * me");
    EXPECT_EQ(packed.cost.requests, 12);
    EXPECT_EQ(packed.cost.transactions, 47);
    EXPECT_EQ(packed.cost.bankConflicts, 35);
    EXPECT_EQ(packed.cost.ways, 8);
    ASSERT_EQ(packed.executions.size(), 8);
    EXPECT_EQ(packed.executions[2].offsets[3], 24 * 4);
    EXPECT_EQ(packed.executions[2].offsets[32], noAccess);

    const AccessCost sequential = treeWrites("uint s = 128u; s > 0u; s /= 2u", "me < s", "me").cost;
    EXPECT_EQ(sequential.transactions, 12);
    EXPECT_EQ(sequential.bankConflicts, 0);
}

} // namespace
} // namespace gpulab::sim
