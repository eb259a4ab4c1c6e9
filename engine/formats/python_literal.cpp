#include "formats/python_literal.h"

#include "base/limits.h"

#include <charconv>

namespace gpulab::codecs {
namespace {

class LiteralReader {
public:
    LiteralReader(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

    Json whole() {
        Json literal = value(0);
        if (!trim(rest_).empty())
            fail("its end");
        return literal;
    }

private:
    [[noreturn]] void fail(std::string_view expected) const {
        failInput({file_}, fmt::format("the .npy header is damaged: expected {} at {}", expected,
                                       jsonString(trim(rest_).substr(0, 20))));
    }

    bool accept(std::string_view text) {
        rest_ = trim(rest_);
        const bool found = rest_.starts_with(text);
        rest_.remove_prefix(found ? text.size() : 0);
        return found;
    }

    Json value(int depth) {
        if (depth > limits::nesting)
            fail("less nesting");
        for (const std::string_view brackets : {"{}", "[]", "()"})
            if (accept(brackets.substr(0, 1)))
                return container(brackets, depth);
        for (const std::string_view word : {"True", "False", "None"})
            if (accept(word))
                return word == "None" ? Json() : Json(word == "True");
        // Python 2 wrote u'name' and 3L.
        accept("u");
        if (rest_.starts_with('\'') || rest_.starts_with('"'))
            return quotedText();
        std::int64_t number = 0;
        const auto [end, problem] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
        if (problem != std::errc())
            fail("a value");
        rest_.remove_prefix(end - rest_.data());
        accept("L");
        return number;
    }

    Json container(std::string_view brackets, int depth) {
        Json all = brackets == "{}" ? Json::object() : Json::array();
        all.text = brackets[0];
        while (!accept(brackets.substr(1))) {
            Json item = value(depth + 1);
            if (brackets == "{}") {
                if (!item.is(Json::Kind::String) || !accept(":"))
                    fail("a key and a colon");
                all.items.emplace_back(value(depth + 1)).name = item.text;
            } else {
                all.items.push_back(std::move(item));
            }
            if (!accept(",") && !rest_.starts_with(brackets[1]))
                fail(fmt::format("',' or '{}'", brackets[1]));
        }
        return all;
    }

    /// Escapes stay as they are but for their backslash, since no kernel can have such a name.
    std::string quotedText() {
        std::string text;
        std::size_t at = 1;
        for (; at < rest_.size() && rest_[at] != rest_[0]; ++at) {
            at += rest_[at] == '\\' && at + 1 < rest_.size();
            text += rest_[at];
        }
        if (at == rest_.size())
            fail("a closing quote");
        rest_.remove_prefix(at + 1);
        return text;
    }

    std::string_view rest_;
    const std::string& file_;
};

} // namespace

Json parsePythonLiteral(std::string_view text, const std::string& file) {
    return LiteralReader(text, file).whole();
}

} // namespace gpulab::codecs
