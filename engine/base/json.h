#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

#include <type_traits>

namespace gpulab {

/// A JSON value that knows its place in the file, keeps the order of keys, and refuses misuse by name.
/// It keeps the JSON library's heavy header out of the rest of the code.
struct Json {
    enum class Kind { Null, Bool, Number, String, Array, Object };
    Kind kind = Kind::Null;
    std::string name; ///< The key that it stands under.
    Location where;
    double number = 0;
    std::string text; ///< A string's value, or a number as written.
    std::vector<Json> items;

    Json() = default;
    Json(bool value) : kind(Kind::Bool), number(value) {}
    Json(std::string value) : kind(Kind::String), text(std::move(value)) {}
    Json(const char* value) : Json(std::string(value)) {}
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    Json(T value) : kind(Kind::Number), number(static_cast<double>(value)) {}

    static Json object();
    static Json array();
    template <class List>
    static Json arrayOf(const List& values) {
        Json list = array();
        for (const auto& value : values)
            list.add(value);
        return list;
    }
    Json& add(Json value);
    Json& set(const std::string& key, Json value);
    std::string dump(bool indented = true) const;

    /// Comments are allowed.
    static Json parse(const std::string& text, const std::string& file);

    bool is(Kind wanted) const { return kind == wanted; }
    const Json* find(std::string_view key) const;
    const Json& require(std::string_view key) const;
    void allowKeys(const Names& known) const;
    const std::vector<Json>& members() const;
    const std::vector<Json>& list() const;
    /// An array's items, or else the value itself.
    std::vector<Json> oneOrMany() const;
    const std::string& string() const;
    double asNumber() const;
    bool asBool() const;
    /// The index of the string among `options`.
    std::size_t choice(const Names& options) const;

    std::string stringAt(std::string_view key, const std::string& fallback = "") const;
    double numberAt(std::string_view key, double fallback = 0) const;
    bool boolAt(std::string_view key, bool fallback = false) const;

    [[noreturn]] void fail(const std::string& message) const;
    [[noreturn]] void failExpected(std::string_view what) const;
};

} // namespace gpulab
