// Times the driver alone: compiling each given compute kernel and running it once over a 512x512 image.
// Prints one line of milliseconds per kernel. window_goals.py subtracts these from gpulab's reload times.
#include "base/clock.h"
#include "base/files.h"
#include "device/device.h"

#include <fmt/format.h>

using namespace gpulab;

int main(int argc, char** argv) try {
    constexpr int side = 512;
    const std::unique_ptr<Device> device = openOpenGl("");
    const TextureFormat* format = findTextureFormat("rgba8");
    const std::unique_ptr<Memory> image =
        device->create({imageShape(format->scalar, format->channels, side, side), format}, "an image");
    for (int i = 1; i < argc; ++i) {
        StageSource source;
        source.code.append(readText(argv[i]).text, {argv[i], 1});
        Diagnostics diagnostics;
        const double start = now();
        const std::shared_ptr<const Pipeline> pipeline = device->build({{source}}, diagnostics);
        if (!pipeline)
            throw Error(Fault::Kernel, diagnostics);
        device->dispatch(*pipeline, {.textures = {{pipeline->textures.at(0).name, image.get()}}},
                         {{side / 16, side / 16, 1}});
        device->finish();
        fmt::print("{}\n", (now() - start) * 1e3);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
