#pragma once

#include "device/commands.h"
#include "device/gl/handle.h"
#include "device/pipeline.h"

namespace gpulab::gl {

class Program final : public Pipeline {
public:
    /// Compiles and links. Adds the driver's messages to `diagnostics`; null on failure.
    static std::shared_ptr<Program> build(std::vector<StageSource> stages, Diagnostics& diagnostics,
                                          const Names& captured = {});

    GLuint name() const { return handle_.get(); }
    Reflection introspect(const std::vector<StageSource>& stages) const override;

    // These do nothing for a name that it does not use.
    void set(std::string_view uniform, const std::vector<double>& numbers) const;
    void bind(const Bindings::Block& block) const;
    void setUnit(std::string_view texture, GLint unit) const;
    void bindStorage(std::string_view block, GLuint buffer) const;

private:
    /// Where a block is bound. One without memory keeps its constants here.
    struct Slot {
        std::string name;
        GLenum target = 0;
        GLuint index = 0;
        Buffer own;
        std::string constants;
    };

    void readInterface(bool hasGeometry);
    void upload(const PipelineVariable& uniform, const double* values) const;

    ProgramHandle handle_;
    mutable std::vector<Slot> slots_;
    mutable std::vector<std::vector<double>> values_; ///< By uniform, as last set.
    mutable std::vector<GLint> units_;                ///< By texture, likewise.
};

/// The driver's errors for one stage, which it does not link.
Diagnostics compileAlone(const StageSource& stage);

/// Its messages for a fragment shader, as it writes them.
std::string driverLog(const std::string& text);

} // namespace gpulab::gl
