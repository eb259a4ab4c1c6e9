#pragma once

#include "base/json.h"
#include "lesson/lesson.h"

/// The parts of the lesson.json parser.
namespace gpulab::parse {

Word word(const Json& value);
/// Empty if the key is absent.
Word wordAt(const Json& object, std::string_view key);
Word pathAt(const Json& object, std::string_view key, const Lesson& lesson);
Expression expression(const Json& value);
std::optional<Expression> expressionAt(const Json& object, std::string_view key);
/// One expression or a list of `fewest` to `most`. Empty if the key is absent.
Expressions expressionsAt(const Json& object, std::string_view key, std::size_t fewest, std::size_t most);
/// An object of names, each with up to `most` expressions.
std::vector<NamedValues> namedValuesAt(const Json& object, std::string_view key, std::size_t most);
void checkName(const Json& member);
/// A word that must name one of the lesson's resources.
Word resourceName(const Json& value, const Lesson& lesson);

Param param(const Json& json);
ResourceSpec resource(const Json& json, const Lesson& lesson);
/// Adds the depth textures that `"depth": true` asks for to the lesson.
std::vector<PassSpec> passes(const Json& json, Lesson& lesson);

} // namespace gpulab::parse
