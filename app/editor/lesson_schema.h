#pragma once

#include "editor/json_edit.h"
#include "editor/symbol.h"

/// What docs/lesson.schema.json says of a place in a lesson.json.
namespace gpulab {

/// Those that the object there may have, with their descriptions. `given` rules out other kinds' keys.
Symbols schemaKeys(const JsonPath& path, const Json* given = nullptr);
/// The words that the value there may be.
Symbols schemaWords(const JsonPath& path);
std::string schemaHelp(const JsonPath& path);
/// `type` as the schema names it: "string", "array", ...
bool schemaAllows(const JsonPath& path, const std::string& type);

} // namespace gpulab
