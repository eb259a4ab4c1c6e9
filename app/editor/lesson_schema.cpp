#include "editor/lesson_schema.h"

#include "base/files.h"
#include "base/paths.h"

namespace gpulab {
namespace {

using Schemas = std::vector<const Json*>;

const Json& lessonSchema() {
    static const Json schema = [] {
        const std::string file = shippedPath("docs/lesson.schema.json");
        return isFile(file) ? Json::parse(readFile(file), file) : Json::object();
    }();
    return schema;
}

void addWithAlternatives(const Json* schema, Schemas& all) {
    if (!schema || !schema->is(Json::Kind::Object))
        return;
    all.push_back(schema);
    if (const Json* reference = schema->find("$ref"))
        addWithAlternatives(jsonAt(lessonSchema(), split(reference->text.substr(2), '/')), all);
    for (const char* key : {"anyOf", "oneOf"})
        if (const Json* alternatives = schema->find(key))
            for (const Json& each : alternatives->items)
                addWithAlternatives(&each, all);
}

Schemas schemasAt(const JsonPath& path) {
    Schemas found;
    addWithAlternatives(&lessonSchema(), found);
    for (const std::string& key : path)
        for (const Json* schema : std::exchange(found, {})) {
            const Json* named = jsonAt(*schema, {"properties", key});
            addWithAlternatives(parseNumber(key) ? schema->find("items")
                                : named          ? named
                                                 : schema->find("additionalProperties"),
                                found);
        }
    return found;
}

bool listsWord(const Json* words, const std::string& word) {
    return words && std::ranges::count(words->oneOrMany(), word, &Json::text) > 0;
}

} // namespace

Symbols schemaKeys(const JsonPath& path, const Json* given) {
    const Schemas schemas = schemasAt(path);
    Schemas kinds;
    for (const Json* schema : schemas)
        if (const Json* names = jsonAt(*schema, {"propertyNames", "enum"});
            given && names &&
            std::ranges::all_of(given->items, [&](const Json& key) { return listsWord(names, key.name); }))
            kinds.push_back(names);
    Symbols keys;
    for (const Json* schema : schemas) {
        const Json* properties = schema->find("properties");
        for (std::size_t i = 0; properties && i < properties->items.size(); ++i) {
            const Json& key = properties->items[i];
            if (!findNamed(keys, key.name) &&
                (kinds.empty() ||
                 std::ranges::any_of(kinds, [&](const Json* names) { return listsWord(names, key.name); })))
                keys.push_back({key.name, Symbol::Kind::Member, key.name, key.stringAt("description")});
        }
    }
    return keys;
}

Symbols schemaWords(const JsonPath& path) {
    Symbols words;
    for (const Json* schema : schemasAt(path))
        for (const char* key : {"enum", "const"})
            if (const Json* values = schema->find(key))
                for (const Json& word : values->oneOrMany())
                    if (word.is(Json::Kind::String))
                        words.push_back({word.text, Symbol::Kind::Keyword, word.text, schemaHelp(path)});
    return words;
}

std::string schemaHelp(const JsonPath& path) {
    for (const Json* schema : schemasAt(path))
        if (const Json* help = schema->find("description"))
            return help->text;
    return "";
}

bool schemaAllows(const JsonPath& path, const std::string& type) {
    return std::ranges::any_of(schemasAt(path),
                               [&](const Json* schema) { return listsWord(schema->find("type"), type); });
}

} // namespace gpulab
