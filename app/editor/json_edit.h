#pragma once

#include "base/json.h"

/// Changes to JSON text that leave the rest of it, comments and layout too, as it is.
namespace gpulab {

/// Keys from the root. An item of a list goes by its index.
using JsonPath = Names;

JsonPath below(JsonPath path, const JsonPath& more);
const Json* jsonAt(const Json& root, const JsonPath& path);
/// On one line, spaced as a person would.
std::string inlineJson(const Json& value);

// The text must be valid JSON.

/// Adds what is missing of the path. An index just past a list's end adds an item.
std::string withValue(std::string text, const JsonPath& path, const Json& value);
std::string withoutValue(std::string text, const JsonPath& path);
std::string withKey(std::string text, const JsonPath& path, const std::string& key);
/// Swaps an item with the next one. The comments above and beside each go with it.
std::string movedDown(std::string text, const JsonPath& path);

struct JsonPlace {
    JsonPath path; ///< Of the value that starts here, or of the object whose key does.
    bool isKey = false;
};
/// At the end of a text that is cut short.
JsonPlace jsonPlaceAfter(std::string_view text);

} // namespace gpulab
