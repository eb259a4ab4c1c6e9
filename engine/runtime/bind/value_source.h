#pragma once

#include "runtime/passes/pass.h"

namespace gpulab {

class LessonScope;

/// Writes the current numbers of a uniform or an argument.
using ValueSource = std::function<void(const LessonScope&, double* numbers)>;

/// Looks for `name` in the pass's "set", then among params, lets and built-in inputs.
/// Empty if nothing has that name. `where` is the declaration, for errors. A number that `scalar` cannot
/// take is an error.
ValueSource findValue(const std::string& name, std::size_t numbers, const Location& where,
                      const PassSpec& spec, Builder& builder, Scalar scalar = Scalar::F64);
/// The same for a value that is laid out in memory. In `hlsl`, where a matrix is its rows, it is still given
/// by column.
ValueSource findValue(const std::string& name, const Layout& layout, bool hlsl, const Location& where,
                      const PassSpec& spec, Builder& builder);
/// For each number of an HLSL value, its position in a list that gives matrices by column.
std::vector<std::size_t> positionsByColumn(const Layout& layout);
[[noreturn]] void failNoValue(const std::string& name, const Location& where, const PassSpec& spec,
                              const Builder& builder, Scalar scalar = Scalar::F32, std::size_t numbers = 1);

/// Whether gpulab itself supplies a uniform of this name.
bool isBuiltInUniform(std::string_view name);
/// HLSL also gets these.
bool isPlaygroundConstant(std::string_view name);

} // namespace gpulab
