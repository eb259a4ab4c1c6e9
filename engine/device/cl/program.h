#pragma once

#include "base/layout.h"
#include "device/cl/queue.h"

#include <array>

namespace gpulab::cl {

struct Argument {
    enum class Kind { Buffer, Local, Image, Value, Unsupported };
    std::string name;
    std::string typeName; ///< Without a pointer's star.
    Kind kind = Kind::Value;
    std::optional<Layout> layout; ///< Of a scalar or vector, or of what the pointer points to.
    bool reads = true;
    bool writes = false;
};

std::string whyUnsupported(const Argument& argument);

/// One `kernel` function. It holds its own argument values.
struct Entry {
    std::string name;
    Handle<cl_kernel> handle;
    std::vector<Argument> arguments;            ///< The user's; the guard's two follow them.
    std::array<std::size_t, 3> requiredGroup{}; ///< Zero without reqd_work_group_size.
    std::size_t ownLocalBytes = 0;
    bool guarded = false;
};

class Program {
public:
    /// Throws the compiler's errors. If only the guard fails to compile, there is a warning in `notes`.
    Program(Queue& queue, MappedSource text, bool guard);

    /// An empty name stands for the only kernel. `namedAt` is the place for errors.
    Entry entry(const std::string& name, const Location& namedAt) const;
    Names entryNames() const;

    MappedSource source;
    std::vector<Location> loops; ///< The guarded ones, by number.
    Diagnostics notes;

private:
    bool build(const MappedSource& text, const std::string& options, Diagnostics& diagnostics);

    Queue& queue_;
    Handle<cl_program> handle_;
};

} // namespace gpulab::cl
