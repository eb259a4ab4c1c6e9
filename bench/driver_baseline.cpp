// Times the driver alone: compiling each given compute kernel and running it once over a 512x512 image.
// Prints one line of milliseconds per kernel. window_goals.py subtracts these from gpulab's reload times.
#include "base/clock.h"
#include "base/files.h"
#include "device/gl/context.h"
#include "device/gl/memory.h"
#include "device/gl/program.h"

using namespace gpulab;

int main(int argc, char** argv) try {
    constexpr int side = 512;
    const gl::Context context;
    const TextureFormat* format = findTextureFormat("rgba8");
    const gl::Memory image(imageShape(format->scalar, format->channels, side, side), format, false);
    glBindImageTexture(0, image.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, format->glFormat);
    for (int i = 1; i < argc; ++i) {
        StageSource source;
        source.code.append(readText(argv[i]).text, {argv[i], 1});
        Diagnostics diagnostics;
        const double start = now();
        const std::optional<gl::Program> program = gl::Program::build({source}, diagnostics);
        if (!program)
            throw Error(Fault::Kernel, diagnostics);
        glUseProgram(program->name());
        glDispatchCompute(side / 16, side / 16, 1);
        glFinish();
        fmt::print("{}\n", (now() - start) * 1e3);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
