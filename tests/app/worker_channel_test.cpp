#include "base/platform/worker_channel.h"

#include <gtest/gtest.h>

#include <unistd.h>

#include <cstdlib>

namespace gpulab::test {
namespace {

/// In a process group of its own, so that a stray signal reaches nothing else.
[[noreturn]] void reapTwiceAndExit() {
    if (setpgid(0, 0) != 0)
        std::_Exit(2);
    WorkerChannel channel = WorkerChannel::startWorker("");
    channel.reap();
    std::_Exit(channel.reap().kind == WorkerExit::Kind::Stopped ? 0 : 1);
}

TEST(WorkerChannelDeathTest, ReapingTwiceSignalsNobody) {
    EXPECT_EXIT(reapTwiceAndExit(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace gpulab::test
