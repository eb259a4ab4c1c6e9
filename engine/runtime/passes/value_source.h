#pragma once

#include "runtime/passes/pass.h"

namespace gpulab {

class LessonScope;

/// Writes the current numbers of a uniform or an argument.
using ValueSource = std::function<void(const LessonScope&, double* numbers)>;

/// Looks for `name` in the pass's "set", then among params, lets and built-in inputs.
/// Empty if nothing has that name. `where` is the declaration, for errors.
ValueSource findValue(const std::string& name, std::size_t numbers, const Location& where,
                      const PassSpec& spec, Builder& builder);
[[noreturn]] void failNoValue(const std::string& name, const Location& where, const Builder& builder);

/// Whether gpulab itself supplies a uniform of this name.
bool isBuiltInUniform(std::string_view name);
/// HLSL also gets these.
bool isPlaygroundConstant(std::string_view name);

} // namespace gpulab
