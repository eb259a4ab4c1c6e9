#pragma once

#include "base/json.h"
#include "kernel/glsl_source.h"
#include "kernel/reflection.h"

/// A kernel's interface as `compile` reports it: first as JSON, and from that as text.
namespace gpulab {

const char* accessText(Access access);
Json toJson(const Layout& layout);
void addReflection(Json& json, const Reflection& reflection, Stage stage);

/// A list of objects with a "type" and a "name", a line each, with their "members" below them.
void printEntries(const Json& list, int depth);
/// What `addReflection` added.
void printReflection(const Json& json);

} // namespace gpulab
