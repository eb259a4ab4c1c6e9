#include "device/gl/program.h"

#include "base/wrapping.h"
#include "compiler/glsl/supplied_stages.h"
#include "compiler/source/compiler_log.h"
#include "device/gl/interface_query.h"
#include "device/gl/memory.h"

#include <cstring>
#include <utility>

namespace gpulab::gl {
namespace {

template <class GetProperty, class GetLog>
std::string logOf(GLuint object, GetProperty getProperty, GetLog getLog) {
    GLint length = 0;
    getProperty(object, GL_INFO_LOG_LENGTH, &length);
    std::string log(length + 1, '\0');
    getLog(object, length + 1, &length, log.data());
    log.resize(length);
    return log;
}

template <class GetProperty, class GetLog>
bool succeeded(GLuint object, GLenum status, GetProperty getProperty, GetLog getLog,
               const MappedSource& source, Diagnostics& diagnostics) {
    GLint ok = 0;
    getProperty(object, status, &ok);
    if (ok)
        return true;
    const std::string log = logOf(object, getProperty, getLog);
    Diagnostics found = parseDriverLog(log, source);
    if (!hasErrors(found))
        found.push_back(
            {Severity::Error, {source.file}, fmt::format("the driver rejects the kernel: {}", trim(log))});
    addUnique(diagnostics, found);
    return false;
}

GLenum shaderType(Stage stage) {
    switch (stage) {
    case Stage::Vertex: return GL_VERTEX_SHADER;
    case Stage::Geometry: return GL_GEOMETRY_SHADER;
    case Stage::Fragment: return GL_FRAGMENT_SHADER;
    default: return GL_COMPUTE_SHADER;
    }
}

Shader compiled(Stage stage, const std::string& text) {
    Shader shader(glCreateShader(shaderType(stage)));
    const char* start = text.c_str();
    glShaderSource(shader.get(), 1, &start, nullptr);
    glCompileShader(shader.get());
    return shader;
}

template <class T>
std::vector<T> converted(const double* values, std::size_t count) {
    std::vector<T> result(count);
    std::transform(values, values + count, result.begin(), wrapTo<T>);
    return result;
}

} // namespace

Diagnostics compileAlone(const StageSource& stage) {
    Diagnostics errors;
    succeeded(compiled(stage.stage, stage.code.text).get(), GL_COMPILE_STATUS, glGetShaderiv,
              glGetShaderInfoLog, stage.code, errors);
    return errors;
}

std::string driverLog(const std::string& text) {
    return logOf(compiled(Stage::Fragment, text).get(), glGetShaderiv, glGetShaderInfoLog);
}

std::shared_ptr<Program> Program::build(std::vector<StageSource> stages, Diagnostics& diagnostics,
                                        const Names& captured) {
    if (stages[0].stage == Stage::Fragment)
        stages.insert(stages.begin(), coveringVertexStage(stages[0]));
    else if (stages[0].stage == Stage::Vertex && stages.back().stage != Stage::Fragment && stages.back().es)
        stages.push_back(emptyFragmentStage(stages.back()));
    auto program = std::make_shared<Program>();
    program->handle_ = ProgramHandle(glCreateProgram());
    for (const StageSource& stage : stages) {
        const Shader shader = compiled(stage.stage, stage.code.text);
        if (!succeeded(shader.get(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog, stage.code,
                       diagnostics))
            return nullptr;
        glAttachShader(program->name(), shader.get());
    }
    std::vector<const char*> names;
    for (const std::string& varying : captured)
        names.push_back(varying.c_str());
    if (!names.empty())
        glTransformFeedbackVaryings(program->name(), static_cast<GLsizei>(names.size()), names.data(),
                                    GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program->name());
    if (!succeeded(program->name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog, stages.back().code,
                   diagnostics))
        return nullptr;

    program->readInterface(std::ranges::count(stages, Stage::Geometry, &StageSource::stage) > 0);
    return program;
}

void Program::readInterface(bool hasGeometry) {
    for (const InterfaceEntry& entry : entriesOf(name(), GL_UNIFORM)) {
        std::optional<PipelineVariable> uniform = entry.variable();
        if (!uniform) {
            const bool isArray = entry.fullName().ends_with(']');
            for (int i = 0; i < entry.property(GL_ARRAY_SIZE); ++i) {
                const std::string element = entry.name() + (isArray ? fmt::format("[{}]", i) : "");
                textures.push_back({element, glGetUniformLocation(name(), element.c_str())});
            }
        } else if (uniform->location >= 0) {
            uniform->isArray = entry.fullName().ends_with(']');
            uniform->initial.resize(uniform->numbers());
            for (int i = 0; i < uniform->length; ++i)
                glGetUniformdv(name(), uniform->location + i,
                               &uniform->initial[i * uniform->rows * uniform->columns]);
            uniforms.push_back(*uniform);
        }
    }
    values_.resize(uniforms.size());
    units_.assign(textures.size(), -1);
    for (const GLenum list : {GL_PROGRAM_INPUT, GL_PROGRAM_OUTPUT})
        for (const InterfaceEntry& entry : entriesOf(name(), list))
            if (const std::optional<PipelineVariable> variable = entry.variable();
                variable && variable->location >= 0)
                (list == GL_PROGRAM_INPUT ? attributes : outputs).push_back(*variable);
    for (const bool storage : {true, false})
        for (const InterfaceEntry& block :
             entriesOf(name(), storage ? GL_SHADER_STORAGE_BLOCK : GL_UNIFORM_BLOCK)) {
            blocks.push_back(block.name());
            slots_.push_back({blocks.back(),
                              static_cast<GLenum>(storage ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER),
                              block.index});
            (storage ? glShaderStorageBlockBinding : glUniformBlockBinding)(name(), block.index, block.index);
        }
    if (hasGeometry) {
        GLint output = 0;
        glGetProgramiv(name(), GL_GEOMETRY_OUTPUT_TYPE, &output);
        emittedCorners = output == GL_POINTS ? 1 : output == GL_LINE_STRIP ? 2 : 3;
    }
}

void Program::upload(const PipelineVariable& uniform, const double* values) const {
    const auto upload = [&]<class T>(T, auto... bySize) {
        const std::vector<T> numbers = converted<T>(values, uniform.numbers());
        std::array{bySize...}[uniform.rows - 1](name(), uniform.location, uniform.length, numbers.data());
    };
    const auto uploadMatrix = [&]<class T>(T, auto... bySize) {
        std::array{bySize...}[(uniform.columns - 2) * 3 + uniform.rows - 2](
            name(), uniform.location, uniform.length, GL_FALSE,
            converted<T>(values, uniform.numbers()).data());
    };
    if (uniform.columns > 1 && uniform.scalar == Scalar::F64) {
        uploadMatrix(GLdouble{}, glProgramUniformMatrix2dv, glProgramUniformMatrix2x3dv,
                     glProgramUniformMatrix2x4dv, glProgramUniformMatrix3x2dv, glProgramUniformMatrix3dv,
                     glProgramUniformMatrix3x4dv, glProgramUniformMatrix4x2dv, glProgramUniformMatrix4x3dv,
                     glProgramUniformMatrix4dv);
    } else if (uniform.columns > 1) {
        uploadMatrix(GLfloat{}, glProgramUniformMatrix2fv, glProgramUniformMatrix2x3fv,
                     glProgramUniformMatrix2x4fv, glProgramUniformMatrix3x2fv, glProgramUniformMatrix3fv,
                     glProgramUniformMatrix3x4fv, glProgramUniformMatrix4x2fv, glProgramUniformMatrix4x3fv,
                     glProgramUniformMatrix4fv);
    } else if (uniform.scalar == Scalar::I32) {
        upload(GLint{}, glProgramUniform1iv, glProgramUniform2iv, glProgramUniform3iv, glProgramUniform4iv);
    } else if (uniform.scalar == Scalar::U32) {
        upload(GLuint{}, glProgramUniform1uiv, glProgramUniform2uiv, glProgramUniform3uiv,
               glProgramUniform4uiv);
    } else if (uniform.scalar == Scalar::F64) {
        upload(GLdouble{}, glProgramUniform1dv, glProgramUniform2dv, glProgramUniform3dv,
               glProgramUniform4dv);
    } else if (uniform.scalar == Scalar::I64) {
        upload(GLint64{}, glProgramUniform1i64vARB, glProgramUniform2i64vARB, glProgramUniform3i64vARB,
               glProgramUniform4i64vARB);
    } else if (uniform.scalar == Scalar::U64) {
        upload(GLuint64{}, glProgramUniform1ui64vARB, glProgramUniform2ui64vARB, glProgramUniform3ui64vARB,
               glProgramUniform4ui64vARB);
    } else {
        upload(GLfloat{}, glProgramUniform1fv, glProgramUniform2fv, glProgramUniform3fv, glProgramUniform4fv);
    }
}

void Program::set(std::string_view uniform, const std::vector<double>& numbers) const {
    const PipelineVariable* found = findNamed(uniforms, uniform);
    if (!found)
        return;
    // By their bits, so that -0 follows 0.
    std::vector<double>& held = values_[found - uniforms.data()];
    if (held.size() == numbers.size() &&
        std::memcmp(held.data(), numbers.data(), held.size() * sizeof(double)) == 0)
        return;
    held = numbers;
    upload(*found, held.data());
}

void Program::bind(const Bindings::Block& block) const {
    Slot* slot = findNamed(slots_, block.name);
    if (!slot)
        return;
    if (!block.memory && slot->constants != block.constants) {
        if (!slot->own)
            slot->own = create<Buffer>(glCreateBuffers);
        slot->constants = block.constants;
        glNamedBufferData(slot->own.get(), std::ssize(block.constants), block.constants.data(),
                          GL_STREAM_DRAW);
    }
    const GLuint buffer = block.memory ? native(*block.memory).name() : slot->own.get();
    if (slot->target == GL_SHADER_STORAGE_BUFFER)
        glBindBufferRange(slot->target, slot->index, buffer, 0,
                          static_cast<GLsizeiptr>(block.memory->size()));
    else
        glBindBufferBase(slot->target, slot->index, buffer);
}

void Program::setUnit(std::string_view texture, GLint unit) const {
    const PipelineVariable* found = findNamed(textures, texture);
    if (found && std::exchange(units_[found - textures.data()], unit) != unit)
        glProgramUniform1i(name(), found->location, unit);
}

void Program::bindStorage(std::string_view block, GLuint buffer) const {
    if (const Slot* slot = findNamed(slots_, block))
        glBindBufferBase(slot->target, slot->index, buffer);
}

} // namespace gpulab::gl
