#include "base/files.h"
#include "base/scalar.h"
#include "base/spelling.h"
#include "lesson/parse.h"

namespace gpulab::parse {

Word word(const Json& value) {
    if (value.string().empty())
        value.failExpected("text that is not empty");
    return {value.text, value.where};
}

Word wordAt(const Json& object, std::string_view key) {
    const Json* value = object.find(key);
    return value ? word(*value) : Word{};
}

Word pathAt(const Json& object, std::string_view key, const Lesson& lesson) {
    Word path = wordAt(object, key);
    if (!path.empty())
        path.text = joinWritten(lesson.folder, path.text);
    return path;
}

Expression expression(const Json& value) {
    if (value.is(Json::Kind::String))
        return Expression::parse(value.text, value.where);
    if (!value.is(Json::Kind::Number) && !value.is(Json::Kind::Bool))
        value.failExpected("a number, or an expression in quotes");
    return {value.number, value.where};
}

std::optional<Expression> expressionAt(const Json& object, std::string_view key) {
    const Json* value = object.find(key);
    return value ? std::optional(expression(*value)) : std::nullopt;
}

Expressions expressionsAt(const Json& object, std::string_view key, std::size_t fewest, std::size_t most) {
    Expressions expressions;
    const Json* value = object.find(key);
    if (!value)
        return expressions;
    for (const Json& item : value->oneOrMany())
        expressions.push_back(expression(item));
    if (expressions.size() < fewest || expressions.size() > most)
        value->failExpected(fewest == most ? fmt::format("{} number(s)", most)
                                           : fmt::format("{} to {} numbers", fewest, most));
    return expressions;
}

std::vector<NamedValues> namedValuesAt(const Json& object, std::string_view key, std::size_t most) {
    std::vector<NamedValues> entries;
    if (const Json* table = object.find(key))
        for (const Json& member : table->members())
            entries.push_back({member.name, member.where, expressionsAt(*table, member.name, 1, most)});
    return entries;
}

void checkName(const Json& member) {
    if (!isIdentifier(member.name))
        member.fail(fmt::format(
            "'{}' cannot be a name: use letters, digits and _, and do not start with a digit", member.name));
}

Word resourceName(const Json& value, const Lesson& lesson) {
    // How many levels there are is known once sizes are.
    const std::size_t suffix = value.string().rfind("_level");
    const ResourceSpec* base = findNamed(lesson.resources, value.text.substr(0, suffix));
    if (!findNamed(lesson.resources, value.text) && !(base && base->levels > 1))
        value.fail(fmt::format("there is no resource '{}'{}", value.text,
                               suggestion(value.text, namesOf(lesson.resources))));
    return word(value);
}

std::vector<Word> resourceNames(const Json& json, const Lesson& lesson) {
    std::vector<Word> names;
    for (const Json& item : json.oneOrMany())
        names.push_back(resourceName(item, lesson));
    if (names.empty())
        json.failExpected("a resource's name");
    return names;
}

int wholeNumber(const Json& value, int min, int max) {
    if (!fits(Scalar::I32, value.asNumber()) || value.number < min || value.number > max)
        value.failExpected(fmt::format("whole numbers from {} to {}", min, max));
    return static_cast<int>(value.number);
}

const std::vector<Json>& pairOf(const Json& value) {
    if (value.list().size() != 2)
        value.failExpected("two numbers");
    return value.items;
}

std::array<int, 2> imageSize(const Json& value) {
    return {wholeNumber(pairOf(value)[0], 1, limits::imageSide),
            wholeNumber(pairOf(value)[1], 1, limits::imageSide)};
}

void flatten(const Json& value, Expressions& numbers) {
    if (value.is(Json::Kind::Array) || value.is(Json::Kind::Object))
        for (const Json& item : value.items)
            flatten(item, numbers);
    else
        numbers.push_back(expression(value));
}

std::string passName(const Json& value, const Lesson& lesson) {
    Names names;
    for (const PassSpec* pass : allPasses(lesson.passes))
        names.push_back(pass->name);
    return names[value.choice(names)];
}

void moment(const Json& json, const Lesson& lesson, Probe& probe) {
    if (const Json* after = json.find("after"))
        probe.after = passName(*after, lesson);
    if (const Json* iteration = json.find("iteration")) {
        json.require("after");
        probe.iteration = wholeNumber(*iteration, 0, limits::passesPerFrame);
    }
}

} // namespace gpulab::parse
