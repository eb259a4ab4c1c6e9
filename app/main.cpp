#include "cli/command_line.h"
#include "ui/host/host.h"

int main(int argc, char** argv) {
    return gpulab::runCommandLine(argc, argv, {gpulab::runWindow, gpulab::takeScreenshot});
}
