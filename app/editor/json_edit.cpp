#include "editor/json_edit.h"

#include "compiler/source/lexer.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

/// Where a value lies in the text, in bytes.
struct Span {
    std::string name;
    std::size_t begin = 0; ///< With its key.
    std::size_t keyEnd = 0;
    std::size_t value = 0;
    std::size_t end = 0;
    std::size_t comma = 0; ///< The one after it, or 0.
    std::vector<Span> items;
};

Span readSpan(const std::string& text, const Tokens& tokens, std::size_t& at, const Json& json) {
    const auto offset = [&](std::size_t i) {
        return static_cast<std::size_t>(tokens.at(i).text.data() - text.data());
    };
    Span span{.begin = offset(at), .value = offset(at)};
    const bool isObject = json.is(Json::Kind::Object);
    if (isObject || json.is(Json::Kind::Array)) {
        ++at;
        for (const Json& item : json.items) {
            const std::size_t key = std::exchange(at, at + (isObject ? 2 : 0));
            Span& inner = span.items.emplace_back(readSpan(text, tokens, at, item));
            inner.name = isObject ? item.name : std::to_string(span.items.size() - 1);
            inner.begin = offset(key);
            inner.keyEnd = offset(key) + tokens[key].text.size();
            if (tokens.at(at) == ",")
                inner.comma = offset(at++);
        }
    } else if (tokens[at] == "-") {
        ++at;
    }
    span.end = offset(at) + tokens[at].text.size();
    ++at;
    return span;
}

/// The deepest value on the path that exists, and its parent.
class Found {
public:
    Found(const std::string& text, const JsonPath& path) {
        std::size_t at = 0;
        root_ = readSpan(text, tokenize(text), at, Json::parse(text, ""));
        for (; depth < path.size() && findNamed(span->items, path[depth]); ++depth) {
            parent = span;
            span = findNamed(span->items, path[depth]);
        }
    }
    Found(const Found&) = delete;

    const Span* span = &root_;
    const Span* parent = nullptr;
    std::size_t depth = 0;

private:
    Span root_;
};

std::size_t startOfLine(const std::string& text, std::size_t at) {
    return at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
}

std::size_t endOfLine(const std::string& text, std::size_t at) {
    return std::min(text.find('\n', at), text.size());
}

std::string_view between(const std::string& text, std::size_t begin, std::size_t end) {
    return trim(std::string_view(text).substr(begin, end - begin));
}

bool startsLine(const std::string& text, std::size_t at) {
    return between(text, startOfLine(text, at), at).empty();
}

/// Past the `//` comment that follows on the same line, if one does.
std::size_t pastComment(const std::string& text, std::size_t at) {
    return between(text, at, endOfLine(text, at)).starts_with("//") ? endOfLine(text, at) : at;
}

std::size_t withCommentsAbove(const std::string& text, std::size_t at) {
    while (startsLine(text, at) && startOfLine(text, at) > 0) {
        const std::size_t end = startOfLine(text, at) - 1;
        const std::string_view above = between(text, startOfLine(text, end), end);
        if (!above.starts_with("//"))
            break;
        at = above.data() - text.data();
    }
    return at;
}

std::string appended(std::string text, const Span& list, const std::string& item, bool isTable) {
    const auto indentAt = [&](std::size_t at) {
        const std::size_t start = startOfLine(text, at);
        return "\n" + text.substr(start, text.find_first_not_of(" \t", start) - start);
    };
    if (list.items.empty()) {
        const bool isBare = between(text, list.value + 1, list.end - 1).empty();
        const std::string pad = text[list.value] == '{' ? " " : "";
        return text.replace(list.value + 1, isBare ? list.end - list.value - 2 : 0,
                            isTable ? indentAt(list.value) + "  " + item + indentAt(list.value)
                                    : pad + item + pad);
    }
    const Span& last = list.items.back();
    text.insert(pastComment(text, last.end),
                (startsLine(text, last.begin) || pastComment(text, last.end) > last.end ? indentAt(last.begin)
                                                                                        : " ") +
                    item);
    return text.insert(last.end, ",");
}

} // namespace

JsonPath below(JsonPath path, const JsonPath& more) {
    path.insert(path.end(), more.begin(), more.end());
    return path;
}

const Json* jsonAt(const Json& root, const JsonPath& path) {
    const Json* json = &root;
    for (const std::string& key : path) {
        const double index = parseNumber(key).value_or(-1);
        if (json->is(Json::Kind::Array) && index >= 0 && index < static_cast<double>(json->items.size()))
            json = &json->items[static_cast<std::size_t>(index)];
        else if (!json->is(Json::Kind::Object) || !(json = json->find(key)))
            return nullptr;
    }
    return json;
}

std::string inlineJson(const Json& value) {
    if (value.is(Json::Kind::Number))
        return value.text.empty() ? fmt::format("{}", value.number) : value.text;
    if (value.items.empty())
        return value.dump(false);
    const bool isObject = value.is(Json::Kind::Object);
    Names items;
    for (const Json& item : value.items)
        items.push_back((isObject ? jsonString(item.name) + ": " : "") + inlineJson(item));
    return isObject ? "{ " + join(items, ", ") + " }" : "[" + join(items, ", ") + "]";
}

std::string withValue(std::string text, const JsonPath& path, const Json& value) {
    const Found found(text, path);
    const auto wrapped = [&](std::size_t from) {
        Json json = value;
        for (std::size_t i = path.size(); i-- > from;)
            json = parseNumber(path[i]) ? Json::array().add(json) : Json::object().set(path[i], json);
        return inlineJson(json);
    };
    const Span& span = *found.span;
    const char opening = text[span.value];
    const bool fits =
        found.depth < path.size() && (opening == '{' || (opening == '[' && parseNumber(path[found.depth])));
    if (!fits)
        return text.replace(span.value, span.end - span.value, wrapped(found.depth));
    const std::string key = opening == '{' ? jsonString(path[found.depth]) + ": " : "";
    // A new table of the root gets a line for each entry.
    if (found.depth == 0 && path.size() > 1)
        return withValue(appended(text, span, key + (parseNumber(path[1]) ? "[]" : "{}"), true), path, value);
    return appended(text, span, key + wrapped(found.depth + 1), found.depth <= 1);
}

std::string withoutValue(std::string text, const JsonPath& path) {
    const Found found(text, path);
    if (found.depth < path.size() || !found.parent)
        return text;
    const Span& span = *found.span;
    if (span.comma > 0)
        text.erase(span.comma, text[span.comma + 1] == ' ' ? 2 : 1);
    text.erase(span.begin, span.end - span.begin);
    const std::size_t start = startOfLine(text, span.begin);
    if (const std::size_t end = endOfLine(text, span.begin); between(text, start, end).empty())
        text.erase(start, end + 1 - start);
    else if (span.comma == 0 && !startsLine(text, span.begin) && text[span.begin - 1] == ' ')
        text.erase(span.begin - 1, 1);
    if (span.comma == 0 && found.parent->items.size() > 1)
        text.erase((&span - 1)->comma, 1);
    return text;
}

std::string withKey(std::string text, const JsonPath& path, const std::string& key) {
    const Found found(text, path);
    return text.replace(found.span->begin, found.span->keyEnd - found.span->begin, jsonString(key));
}

std::string movedDown(std::string text, const JsonPath& path) {
    const Found found(text, path);
    if (found.depth < path.size() || found.span->comma == 0)
        return text;
    const std::array<const Span*, 2> pair{found.span, found.span + 1};
    std::array<std::pair<std::size_t, std::size_t>, 2> bodies, remarks;
    bool endLines = true;
    for (std::size_t i = 0; i < 2; ++i) {
        const std::size_t after = std::max(pair[i]->end, pair[i]->comma + 1);
        bodies[i] = {withCommentsAbove(text, pair[i]->begin), pair[i]->end};
        remarks[i] = {after, pastComment(text, after)};
        endLines &= between(text, remarks[i].second, endOfLine(text, after)).empty();
    }
    const std::string old = text;
    for (const std::size_t i : {1, 0})
        for (const auto* parts : {&remarks, &bodies}) {
            const auto [begin, end] = (*parts)[i];
            const auto [from, to] = (*parts)[1 - i];
            if (endLines || parts == &bodies)
                text.replace(begin, end - begin, old, from, to - from);
        }
    return text;
}

JsonPlace jsonPlaceAfter(std::string_view text) {
    std::vector<int> indices; // -1 in an object.
    JsonPlace place;
    for (const Token& token : tokenize(text)) {
        if (token == "{" || token == "[") {
            place.isKey = token == "{";
            indices.push_back(place.isKey ? -1 : 0);
            place.path.emplace_back("0");
        } else if (indices.empty()) {
            continue;
        } else if (token == "}" || token == "]") {
            indices.pop_back();
            place.path.pop_back();
            place.isKey = false;
        } else if (token == ",") {
            place.isKey = indices.back() < 0;
            place.path.back() = std::to_string(place.isKey ? 0 : ++indices.back());
        } else if (std::exchange(place.isKey, false)) {
            place.path.back() = replaceAll(std::string(token.text), "\"", "");
        }
    }
    if (place.isKey)
        place.path.pop_back();
    return place;
}

} // namespace gpulab
