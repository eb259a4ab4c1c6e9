#include "device/gl/probes.h"

#include "device/gl/program.h"

namespace gpulab::gl {
namespace {

/// Runs statements that read and write `word`, in one thread.
std::uint32_t probe(const char* statements, std::uint32_t word) {
    StageSource source;
    source.code.append(
        fmt::format("#version 450 core\nlayout(local_size_x = 1) in;\n"
                    "layout(std430, binding = 0) buffer Probe {{ uint word; }};\nvoid main() {{ {} }}",
                    statements));
    Diagnostics errors;
    const std::shared_ptr<Program> program = Program::build({source}, errors);
    if (!program)
        throw Error(Fault::Device, errors);
    const auto buffer = create<Buffer>(glCreateBuffers);
    glNamedBufferData(buffer.get(), sizeof word, &word, GL_STREAM_READ);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer.get());
    glUseProgram(program->name());
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(buffer.get(), 0, sizeof word, &word);
    glUseProgram(0);
    return word;
}

} // namespace

bool endsLongLoops() {
    constexpr std::uint32_t steps = 70'000;
    return probe("uint wanted = word, done = 0u; while (done < wanted) ++done; word = done;", steps) != steps;
}

bool flushesDenormals() {
    return probe("word = floatBitsToUint(uintBitsToFloat(word) * 3.0);", 0x100) == 0;
}

} // namespace gpulab::gl
