#include "base/json.h"
#include "base/limits.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace gpulab {
namespace {

using Library = nlohmann::ordered_json;

/// Builds the tree from the parser's events. The stream's position tells where each one happened.
class Builder : public nlohmann::json_sax<Library> {
public:
    Builder(const std::string& text, const std::string& file) : text_(text), stream_(text), where_{file, 1} {}

    Json run() {
        Library::sax_parse(stream_, this, Library::input_format_t::json, true, true);
        return std::move(root_);
    }

    bool null() override { return add(Json()); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return addNumber(value, std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return addNumber(value, std::to_string(value)); }
    bool number_float(number_float_t value, const string_t& written) override {
        return addNumber(value, written);
    }
    bool string(string_t& value) override { return add(value); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return open(Json::object()); }
    bool start_array(std::size_t) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        key_ = name;
        keyPlace_ = here();
        keyPlace_.column = std::max(1, keyPlace_.column - static_cast<int>(name.size()) - 1);
        if (open_.back()->find(name))
            failInput(keyPlace_, fmt::format("the key '{}' appears twice", name));
        return true;
    }

    bool parse_error(std::size_t position, const std::string&,
                     const nlohmann::detail::exception& error) override {
        std::string cause = error.what();
        if (const std::size_t dash = cause.find(" - "); dash != std::string::npos)
            cause.erase(0, dash + 3);
        const std::size_t at = std::min(position, text_.size());
        const std::string_view before = trim(std::string_view(text_).substr(0, at ? at - 1 : 0));
        if (before.ends_with(',') && at > 0 && (text_[at - 1] == '}' || text_[at - 1] == ']'))
            cause = "a comma must not follow the last item";
        failInput(placeOf(at), "invalid JSON: " + cause);
    }

private:
    Location placeOf(std::size_t consumed) {
        for (; scanned_ + 1 < consumed; ++scanned_)
            if (text_[scanned_] == '\n') {
                ++where_.line;
                lineStart_ = scanned_ + 1;
            }
        return {where_.file, where_.line, static_cast<int>(consumed - std::min(consumed, lineStart_))};
    }

    Location here() { return placeOf(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)); }

    Json& place(Json value) {
        value.where = here();
        value.where.column = 0;
        if (open_.empty())
            return root_ = std::move(value);
        Json& parent = *open_.back();
        value.name = parent.is(Json::Kind::Object) ? key_ : parent.name;
        if (parent.is(Json::Kind::Object))
            value.where = keyPlace_;
        return parent.items.emplace_back(std::move(value));
    }

    bool add(Json value) {
        place(std::move(value));
        return true;
    }

    bool addNumber(Json value, const std::string& written) {
        value.text = written;
        return add(std::move(value));
    }

    bool open(Json container) {
        if (open_.size() >= limits::nesting)
            failInput(here(), fmt::format("nested more than {} deep", limits::nesting));
        open_.push_back(&place(std::move(container)));
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    const std::string& text_;
    std::istringstream stream_;
    Location where_;
    std::size_t scanned_ = 0;
    std::size_t lineStart_ = 0;
    Json root_;
    std::vector<Json*> open_;
    std::string key_;
    Location keyPlace_;
};

Library toLibrary(const Json& value) {
    switch (value.kind) {
    case Json::Kind::Null: return nullptr;
    case Json::Kind::Bool: return value.number != 0;
    case Json::Kind::String: return value.text;
    case Json::Kind::Number:
        if (std::abs(value.number) < 9e15 && value.number == std::floor(value.number))
            return static_cast<std::int64_t>(value.number);
        return value.number;
    default: break;
    }
    Library container = value.is(Json::Kind::Array) ? Library::array() : Library::object();
    for (const Json& item : value.items)
        (container.is_array() ? container.emplace_back() : container[item.name]) = toLibrary(item);
    return container;
}

} // namespace

Json Json::parse(const std::string& text, const std::string& file) {
    return Builder(text, file).run();
}

std::string Json::dump(bool indented) const {
    return toLibrary(*this).dump(indented ? 2 : -1, ' ', false, Library::error_handler_t::replace);
}

} // namespace gpulab
