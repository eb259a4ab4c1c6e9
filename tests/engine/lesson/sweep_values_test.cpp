#include "lesson/sweep_values.h"

#include <gtest/gtest.h>

namespace gpulab {
namespace {

TEST(SweepValues, ExpandsListsStepsAndFactors) {
    EXPECT_EQ(sweepValues("add, min"), (Names{"add", "min"}));
    EXPECT_EQ(sweepValues("-1..2"), (Names{"-1", "0", "1", "2"}));
    EXPECT_EQ(sweepValues("0..0.3+0.1"), (Names{"0", "0.1", "0.2", "0.3"}));
    EXPECT_EQ(sweepValues("7,32..300*2"), (Names{"7", "32", "64", "128", "256"}));
    EXPECT_EQ(sweepValues("268435456..268435456"), Names{"268435456"});
}

TEST(SweepValues, RefusesRangesThatNeverEnd) {
    for (const char* text : {"", "5..1", "0..8*2", "1..8*1", "1..8+0", "1..", "a..b", "1..1e9"})
        EXPECT_THROW(sweepValues(text), Error) << text;
}

TEST(SweepValues, TheDefaultPassesThroughThePresentValue) {
    const Param group{.type = Param::Type::Uint, .value = {96}, .min = 16, .max = 1024};
    EXPECT_EQ(sweepValues(defaultSweep(group)), (Names{"24", "48", "96", "192", "384", "768"}));
    EXPECT_EQ(defaultSweep({.type = Param::Type::Choice, .value = {0}, .options = {"a", "b"}}), "a,b");
    EXPECT_EQ(sweepValues(defaultSweep({.value = {3}, .min = 3, .max = 3})), Names{"3"});
}

} // namespace
} // namespace gpulab
