// Prints the milliseconds that the HLSL front end takes from a file to the GLSL of all its nodes.
#include "base/clock.h"
#include "compiler/hlsl/module.h"

using namespace gpulab;

int main(int count, char** arguments) try {
    if (count != 2) {
        fmt::print(stderr, "usage: front_end_time FILE.hlsl\n");
        return 2;
    }
    std::vector<double> times(21);
    for (double& ms : times) {
        const double start = now();
        Sources sources;
        const hlsl::Module module(arguments[1], sources, {});
        for (std::size_t node = 0; node < module.nodes().size(); ++node)
            module.translateNode(node, {});
        ms = (now() - start) * 1e3;
    }
    std::sort(times.begin(), times.end());
    fmt::print("{}\n", times[times.size() / 2]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
