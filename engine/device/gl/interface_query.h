#pragma once

#include "device/gl/program.h"

/// Questions to a linked program about its interface.
namespace gpulab::gl {

/// An entry in one of a program's lists, such as GL_UNIFORM.
struct InterfaceEntry {
    GLuint program;
    GLenum list;
    GLuint index;

    GLint property(GLenum which) const;
    std::string fullName() const;
    /// Without the `[0]` that ends an array's name.
    std::string name() const;
    /// Nothing for a sampler, an image or an atomic counter.
    std::optional<PipelineVariable> variable() const;
};

std::vector<InterfaceEntry> entriesOf(GLuint program, GLenum list);

} // namespace gpulab::gl
