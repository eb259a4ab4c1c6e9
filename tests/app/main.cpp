#include "worker/worker.h"

#include <gtest/gtest.h>

/// A worker is another copy of the program that starts it, so tests of the models need this one to serve.
int main(int argc, char** argv) {
    if (argc == 3 && argv[1] == gpulab::workerFlag)
        return gpulab::serveParent(argv[2]);
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
