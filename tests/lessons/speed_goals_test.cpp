// Each shipped speed goal refuses an answer that is right but slow, and takes two fast ones that differ from
// the solution. Without a GPU that is by prediction.
#include "base/files.h"
#include "lesson/catalog.h"
#include "lesson_run.h"
#include "runtime/check/check.h"
#include "runtime/check/submission.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

/// Each answer takes the place of the solution's text from `from` up to `to`.
struct Answers {
    std::string lesson, task, file, from, to;
    std::string slow;
    Names fast;
};

const std::vector<Answers>& shippedAnswers() {
    static const std::vector<Answers> all{
        {"transpose",
         "tile",
         "tiled.comp",
         "        store(left",
         "}",
         "store(left + x, top + y + i, tile[y + i][x]);",
         {"{ float value = tile[x][i + y]; store(left + i + y, top + x, value); }"}},
        {"transpose",
         "pad",
         "padded.comp",
         "shared float",
         "void main",
         "shared float tile[TILE][TILE];",
         {"shared float tile[TILE][TILE + 3];"}},
        {"n-body",
         "tiles",
         "tiled.comp",
         "for (uint j",
         "barrier();\n    }",
         "for (uint j = 0; j < TILE; j++) sum += pullOf(tile[(j + 8 * me) % TILE], here);",
         {"for (uint j = 0; j < TILE; j += 2) sum += pullOf(tile[j], here) + pullOf(tile[j + 1], here);"}},
        {"n-body",
         "blocks",
         "blocked.comp",
         "otherSum += ",
         "}",
         "otherSum += pullOf(tile[(j + 8 * me) % TILE], there);",
         {"otherSum += pullOf(tile[j], there);"}},
        {"radix-sort",
         "tally",
         "tally.cu",
         "if (i < count)",
         "__syncthreads();\n    if (me < 16)\n        table",
         "for (unsigned j = i; me == 0 && j < min(i + 256, count); j++) bins[from[j] >> shift & 15]++;",
         {"if (count > i) atomicAdd(bins + (from[i] >> shift) % 16, 1u);"}},
        {"reduction",
         "sequential",
         "sequential.comp",
         "for (uint stride",
         "if (me == 0u)",
         R"(for (uint s = 1u; s < GROUP; s *= 2u) {
                if (me % (2u * s) == 0u) tree[me] = combine(tree[me], tree[me + s]);
                barrier();
            })",
         {R"(
            #define FOLD(s) if (me < s) tree[me] = combine(tree[me], tree[me + s]); barrier();
            FOLD(128u) FOLD(64u) FOLD(32u) FOLD(16u) FOLD(8u) FOLD(4u) FOLD(2u) FOLD(1u))",
          R"(T mine = tree[me];
             uint busy = GROUP;
             while (busy > 1u) {
                 busy >>= 1;
                 if (me < busy) tree[me] = mine = combine(mine, tree[busy + me]);
                 barrier();
             })"}},
        {"reduction",
         "strided",
         "strided.comp",
         "for (uint i = thread",
         "return total;",
         R"(uint each = (count + threads - 1u) / threads;
            for (uint i = thread * each; i < min(count, (thread + 1u) * each); i++) total = combine(total, values[i]);)",
         {R"(uint i = thread;
             for (; i + threads < count; i += 2u * threads) total = combine(total, combine(values[i], values[i + threads]));
             if (i < count) total = combine(total, values[i]);)",
          R"(uint each = ((count - 1u) / threads + 1u) * GROUP, first = thread / GROUP * each;
             for (uint i = first + thread % GROUP; i < min(count, first + each); i += GROUP) total = combine(total, values[i]);)"}},
        {"edge-filter",
         "halo",
         "tile.comp",
         "int first =",
         "barrier();",
         R"(if (gl_LocalInvocationIndex == 0u)
                for (int y = 0; y < SIDE; y++)
                    for (int x = 0; x < SIDE; x++) tile[y][x] = load(corner + ivec2(x, y));)",
         {R"(for (int y = me.y - 1; y < SIDE; y += TILE)
                 for (int x = me.x - 1; x < SIDE; x += TILE) tile[y][x] = load(corner + ivec2(x, y));)",
          R"(int i = int(gl_LocalInvocationIndex), j = i + TILE * TILE;
             tile[i / SIDE][i % SIDE] = load(corner + ivec2(i % SIDE, i / SIDE));
             if (j < SIDE * SIDE) tile[j / SIDE][j % SIDE] = load(corner + ivec2(j % SIDE, j / SIDE));)"}},
        {"edge-filter",
         "block",
         "block.comp",
         "for (int y = 0; y < 4",
         "\n}",
         R"(ivec2 end = min(first + 2, imageSize(edges));
            for (int y = first.y; y < end.y; y++)
                for (int x = first.x; x < end.x; x++) {
                    for (int i = 0; i < 9; i++) near[i / 3][i % 3] = load(ivec2(x + i % 3, y + i / 3) - 1);
                    store(ivec2(x, y), edgeAt(1, 1));
                })",
         {R"(for (int i = 0; i < 16; i++) near[i / 4][i % 4] = load(first + ivec2(i % 4, i / 4) - 1);
             for (int i = 0; i < 4; i++) store(first + ivec2(i & 1, i >> 1), edgeAt(1 + (i & 1), 1 + (i >> 1)));)",
          R"(for (int x = -1; x <= 2; x++)
                 for (int y = -1; y <= 2; y++) near[y + 1][x + 1] = load(first + ivec2(x, y));
             store(first, edgeAt(1, 1));
             store(first + ivec2(1, 0), edgeAt(2, 1));
             store(first + ivec2(0, 1), edgeAt(1, 2));
             store(first + 1, edgeAt(2, 2));)"}},
        {"histogram",
         "stride",
         "strided.comp",
         "for (uint i = first",
         "barrier();",
         R"(uint each = (n + threads - 1) / threads;
            for (uint i = first * each; i < min(n, (first + 1) * each); i++) atomicAdd(tally[values[i]], 1);)",
         {R"(while (first < n) {
                 uint value = values[first];
                 first += threads;
                 atomicAdd(tally[value], 1);
             })",
          R"(uint each = ((n - 1) / threads + 1) * BINS, start = gl_WorkGroupID.x * each;
             for (uint i = start + me; i < min(n, start + each); i += BINS) atomicAdd(tally[values[i]], 1);)"}},
        {"cuda-reduction",
         "stride",
         "stride.cu",
         "for (unsigned i",
         "sum = blockSum",
         R"(unsigned each = (n + threads - 1) / threads;
            for (unsigned i = first * each; i < min(n, (first + 1) * each); i++) sum += values[i];)",
         {"for (; first < n; first += threads) sum += __ldg(values + first);",
          R"(for (unsigned i = first; i < n / 4; i += threads) {
                 int4 four = ((const int4*)values)[i];
                 sum += four.x + four.y + four.z + four.w;
             }
             if (first < n % 4) sum += values[n - 1 - first];)"}},
        {"matrix-multiply",
         "blocks",
         "blocked.comp",
         "for (uint p = 0",
         "barrier();",
         R"(for (uint p = 0; p < TILE; p++) {
                vec4 down = loadFourA(row, at + p), across = loadFourB(at + p, col);
                for (int i = 0; i < 4; i++) sums[i] += down[i] * across;
            })",
         {"for (uint p = 0; p < TILE; p++) sums += outerProduct(tileB[p][x], tileA[y][p]);",
          R"(for (uint p = 0; p < TILE; p++)
                 for (int i = 0; i < 4; i++)
                     for (int j = 0; j < 4; j++) sums[i][j] += tileA[y][p][i] * tileB[p][x][j];)"}},
    };
    return all;
}

/// With the solution's other files. Any step that does not pass ends it.
TaskResult checkAnswer(const Answers& answers, const std::string& answer) {
    CheckRequest request{answers.lesson};
    const Submission submission(request);
    const std::string& folder = submission.yours.folder;
    for (const std::string& file : listFolder(joinPath(folder, "solution")))
        request.unsaved[joinPath(folder, file)] = readFile(joinPath(folder, "solution/" + file));
    std::string& text = request.unsaved.at(joinPath(folder, answers.file));
    const std::size_t from = text.find(answers.from);
    text.replace(from, text.find(answers.to, from) - from, answer + "\n");
    TaskResult result;
    for (std::size_t step = 0;
         step < submission.task(answers.task).check->steps() && result.verdict == Verdict::Passed; ++step)
        result = checkStep(request, answers.task, step, sharedDevice());
    return result;
}

class ShippedSpeedGoals : public testing::TestWithParam<Answers> {};

TEST_P(ShippedSpeedGoals, RefuseASlowAnswerAndTakeFastOnes) {
    const TaskResult slow = checkAnswer(GetParam(), GetParam().slow);
    EXPECT_THAT(slow.message, testing::HasSubstr("right, but too slow"));
    ASSERT_TRUE(slow.speed);
    EXPECT_GT(slow.speed->where.line, 0) << slow.message;
    RecordProperty("slow", slow.message);
    for (std::size_t i = 0; i < GetParam().fast.size(); ++i) {
        const TaskResult fast = checkAnswer(GetParam(), GetParam().fast[i]);
        ASSERT_TRUE(fast.speed) << fast.message;
        EXPECT_EQ(fast.speed->state, SpeedResult::State::Met) << toString(*fast.speed);
        RecordProperty("fast" + std::to_string(i), toString(*fast.speed));
    }
}

INSTANTIATE_TEST_SUITE_P(, ShippedSpeedGoals, testing::ValuesIn(shippedAnswers()), [](const auto& each) {
    return replaceAll(each.param.lesson + "_" + each.param.task, "-", "_");
});

TEST(GraphRectangles, RefusesTheWrongLaunchModeAndAFixedGrid) {
    const TaskResult mode =
        checkAnswer({"graph-rectangles", "label", "bars.hlsl", "[NodeLaunch(\"thread\")]", " input)"},
                    "[NodeLaunch(\"broadcasting\")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)]\n"
                    "void Label(DispatchNodeInputRecord<Tag>");
    EXPECT_EQ(mode.verdict, Verdict::Failed);
    EXPECT_THAT(mode.message, testing::HasSubstr("launch"));

    CheckRequest fixed{"graph-rectangles"};
    const std::string folder = Submission(fixed).yours.folder;
    fixed.unsaved[joinPath(folder, "bars.hlsl")] =
        replaceAll(replaceAll(readFile(joinPath(folder, "solution/bars.hlsl")), " : SV_DispatchGrid", ""),
                   "NodeMaxDispatchGrid", "NodeDispatchGrid");
    const TaskResult grid = checkStep(fixed, "grid", 0, sharedDevice());
    EXPECT_EQ(grid.verdict, Verdict::Failed);
    EXPECT_THAT(grid.message, testing::HasSubstr("groups"));
}

TEST(ShippedSpeedGoalList, HasAnswersForEveryGoal) {
    Names goals, answered;
    for (const std::string& lesson : namesOf(shippedLessons()))
        for (const Submission submission({lesson}); const TaskSpec& task : submission.yours.tasks)
            if (task.check->speed)
                goals.push_back(lesson + "/" + task.info.id);
    for (const Answers& answers : shippedAnswers())
        answered.push_back(answers.lesson + "/" + answers.task);
    EXPECT_THAT(answered, testing::UnorderedElementsAreArray(goals));
}

} // namespace
} // namespace gpulab::test
