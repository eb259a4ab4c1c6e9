#pragma once

#include "base/json.h"
#include "compiler/glsl/stage_interface.h"
#include "compiler/reflection.h"

/// A kernel's interface as `compile` reports it: first as JSON, and from that as text.
namespace gpulab {

const char* accessText(Access access);
Json toJson(const Layout& layout);
void addReflection(Json& json, const Reflection& reflection, Stage stage);
/// Replaces its varyings with the whole lists, built-ins included, and adds a geometry stage's layout.
void addInterface(Json& json, const StageInterface& interface);

/// A list of objects with a "type" and a "name", a line each, with their "members" below them.
void printEntries(const Json& list, int depth);
/// What `addReflection` and `addInterface` added.
void printReflection(const Json& json);

} // namespace gpulab
