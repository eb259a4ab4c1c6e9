#pragma once

#include <gtest/gtest.h>

namespace gpulab::test {

#ifdef _WIN32
constexpr bool onWindows = true;
#else
constexpr bool onWindows = false;
#endif

} // namespace gpulab::test

/// `what` is something that the test needs, and only Linux gives it.
#define NEEDS_LINUX(what)                                                                                    \
    if (gpulab::test::onWindows)                                                                             \
    GTEST_SKIP() << "it needs " << (what)
