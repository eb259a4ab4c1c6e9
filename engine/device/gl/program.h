#pragma once

#include "compiler/glsl/glsl_source.h"
#include "compiler/reflection.h"
#include "device/gl/handle.h"

namespace gpulab::gl {

/// A uniform outside any block, a vertex attribute or a fragment output that the program really uses.
struct Variable {
    std::string name;
    GLint location = -1;
    Scalar scalar = Scalar::F32;
    int rows = 1;
    int columns = 1;
    int length = 1;
    std::vector<double> initial;

    std::size_t numbers() const { return static_cast<std::size_t>(rows) * columns * length; }
};

class Program {
public:
    /// Compiles and links. Adds the driver's messages to `diagnostics`; gives nothing on failure.
    /// Transform feedback records the `varyings`, one after another.
    static std::optional<Program> build(const std::vector<StageSource>& stages, Diagnostics& diagnostics,
                                        const Names& varyings = {});

    GLuint name() const { return handle_.get(); }
    const std::vector<Variable>& uniforms() const { return uniforms_; }
    const std::vector<Variable>& attributes() const { return attributes_; }
    const std::vector<Variable>& outputs() const { return outputs_; }

    /// Takes `uniform.numbers()` values.
    void set(const Variable& uniform, const double* values) const;
    /// Does nothing if the program does not use the uniform.
    void set(std::string_view uniform, std::initializer_list<double> values) const;

    /// The driver's own reflection, for a kernel that glslang rejects. It knows less: every access counts
    /// as a read and a write, and nested structs are flattened.
    Reflection introspect(const std::vector<StageSource>& stages) const;

private:
    ProgramHandle handle_;
    std::vector<Variable> uniforms_;
    std::vector<Variable> attributes_;
    std::vector<Variable> outputs_;
};

/// The driver's errors for one stage, which it does not link.
Diagnostics compileAlone(const StageSource& stage);
/// Its messages for a fragment shader, as it writes them.
std::string driverLog(const std::string& text);

} // namespace gpulab::gl
