#include "worker/process.h"

#include <gtest/gtest.h>

#include <unistd.h>

#include <cstdlib>

namespace gpulab::test {
namespace {

/// In a process group of its own, so that a stray signal reaches nothing else.
[[noreturn]] void reapTwiceAndExit() {
    if (setpgid(0, 0) != 0)
        std::_Exit(2);
    Link link = Link::startWorker("");
    link.reap();
    std::_Exit(link.reap().kind == Ending::Kind::Stopped ? 0 : 1);
}

TEST(LinkDeathTest, ReapingTwiceSignalsNobody) {
    EXPECT_EXIT(reapTwiceAndExit(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace gpulab::test
