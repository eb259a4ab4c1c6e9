#include "cli/command_line.h"

int main(int argc, char** argv) {
    return gpulab::runCommandLine(argc, argv);
}
