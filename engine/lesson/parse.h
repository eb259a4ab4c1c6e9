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
/// One or more.
std::vector<Word> resourceNames(const Json& json, const Lesson& lesson);

int wholeNumber(const Json& value, int min, int max);
/// The items of a list that must have two.
const std::vector<Json>& pairOf(const Json& value);
std::array<int, 2> imageSize(const Json& value);
/// Vectors and structs may be written as nested lists and objects; their numbers count in order.
void flatten(const Json& value, Expressions& numbers);
/// Text that must name one of the lesson's passes.
std::string passName(const Json& value, const Lesson& lesson);
/// Reads "after" and "iteration".
void moment(const Json& json, const Lesson& lesson, Probe& probe);

Param param(const Json& json);
SamplerSpec sampler(const Json& json);
ResourceSpec resource(const Json& json, const Lesson& lesson);
/// These two add the depth textures that `"depth": true` asks for to the lesson.
DrawSpec drawPass(const Json& json, Lesson& lesson);
std::vector<PassSpec> passes(const Json& json, Lesson& lesson);
/// `resources` is the lesson's table of them, which a case may vary.
std::vector<TaskSpec> tasks(const Json& json, const Json& resources, const Lesson& lesson);
std::shared_ptr<const CaseSpec> fullSize(const Json& json, const Json& resources, const Lesson& lesson);

} // namespace gpulab::parse
