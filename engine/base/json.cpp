#include "base/json.h"

namespace gpulab {

Json Json::object() {
    Json value;
    value.kind = Kind::Object;
    return value;
}

Json Json::array() {
    Json value;
    value.kind = Kind::Array;
    return value;
}

Json& Json::add(Json value) {
    items.push_back(std::move(value));
    return *this;
}

Json& Json::set(const std::string& key, Json value) {
    value.name = key;
    if (Json* old = findNamed(items, key))
        *old = std::move(value);
    else
        items.push_back(std::move(value));
    return *this;
}

const Json* Json::find(std::string_view key) const {
    return findNamed(members(), key);
}

const Json& Json::require(std::string_view key) const {
    const Json* value = find(key);
    if (!value)
        fail(fmt::format("the key \"{}\" is missing", key));
    return *value;
}

void Json::allowKeys(const Names& known) const {
    for (const Json& member : members())
        if (!contains(known, member.name))
            member.fail(fmt::format("unknown key '{}'{}", member.name, suggestion(member.name, known)));
}

const std::vector<Json>& Json::members() const {
    if (!is(Kind::Object))
        failExpected("an object, in { }");
    return items;
}

const std::vector<Json>& Json::list() const {
    if (!is(Kind::Array))
        failExpected("a list, in [ ]");
    return items;
}

std::vector<Json> Json::oneOrMany() const {
    return is(Kind::Array) ? items : std::vector<Json>(1, *this);
}

const std::string& Json::string() const {
    if (!is(Kind::String))
        failExpected("text, in quotes");
    return text;
}

double Json::asNumber() const {
    if (!is(Kind::Number))
        failExpected("a number");
    return number;
}

bool Json::asBool() const {
    if (!is(Kind::Bool))
        failExpected("true or false");
    return number != 0;
}

std::size_t Json::choice(const Names& options) const {
    const auto found = std::find(options.begin(), options.end(), string());
    if (found == options.end())
        fail(fmt::format("\"{}\" cannot be '{}'{}", name, text, suggestion(text, options)));
    return found - options.begin();
}

std::string Json::stringAt(std::string_view key, const std::string& fallback) const {
    const Json* value = find(key);
    return value ? value->string() : fallback;
}

double Json::numberAt(std::string_view key, double fallback) const {
    const Json* value = find(key);
    return value ? value->asNumber() : fallback;
}

bool Json::boolAt(std::string_view key, bool fallback) const {
    const Json* value = find(key);
    return value ? value->asBool() : fallback;
}

void Json::fail(const std::string& message) const {
    failInput(where, message);
}

void Json::failExpected(std::string_view what) const {
    fail(name.empty() ? fmt::format("expected {}", what) : fmt::format("\"{}\" takes {}", name, what));
}

} // namespace gpulab
