#include "base/platform/platform.h"
#include "device/gl/context.h"
#include "device/gl/debug.h"
#include "device/gl/handle.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

/// What a new context prints while it does that, with GPULAB_GL_DEBUG set to `mode`.
std::string printedByContext(const std::string& mode, void (*work)()) {
    platform::setEnvironment("GPULAB_GL_DEBUG", mode);
    const gl::Context context("software");
    testing::internal::CaptureStderr();
    work();
    platform::setEnvironment("GPULAB_GL_DEBUG", "");
    return testing::internal::GetCapturedStderr();
}

TEST(GlDebug, ReportsAnErrorOnlyOnRequest) {
    const auto mistake = [] { glBindTexture(GL_ARRAY_BUFFER, 0); };
    EXPECT_THAT(printedByContext("1", mistake), testing::AllOf(testing::StartsWith("gl error in process "),
                                                               testing::HasSubstr("glBindTexture")));
    EXPECT_EQ(printedByContext("", mistake), "");
}

TEST(GlDebug, LeavesOutAKernelThatDoesNotCompile) {
    const auto compile = [] {
        const gl::Shader shader(glCreateShader(GL_COMPUTE_SHADER));
        const char* text = "#version 450\nnonsense";
        glShaderSource(shader.get(), 1, &text, nullptr);
        glCompileShader(shader.get());
    };
    EXPECT_EQ(printedByContext("1", compile), "");
}

TEST(GlDebug, CountsLiveObjectsHoweverFarApartTheirNames) {
    const gl::Context context("software");
    const auto first = gl::create<gl::Buffer>(glCreateBuffers);
    for (int i = 0; i < 10'000; ++i)
        gl::create<gl::Buffer>(glCreateBuffers);
    const auto last = gl::create<gl::Buffer>(glCreateBuffers);
    const auto texture = gl::create<gl::Texture>(glCreateTextures, GL_TEXTURE_2D);
    const gl::ProgramHandle program(glCreateProgram());
    EXPECT_EQ(gl::countObjects(), "buffers 2 textures 1 samplers 0 framebuffers 0 vertex_arrays 0 queries 0 "
                                  "shaders 0 programs 1");
}

} // namespace
} // namespace gpulab::test
