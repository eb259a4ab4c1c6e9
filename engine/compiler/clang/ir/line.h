#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpulab::ir {

struct Unreadable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The tokens of one line of IR. A name keeps its sigil, and a string its quotes.
class Line {
public:
    explicit Line(std::string_view text);

    /// Empty past the end.
    std::string_view peek(std::size_t ahead = 0) const {
        return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : std::string_view();
    }
    bool atEnd() const { return next_ >= tokens_.size(); }
    std::string_view take();
    bool accept(std::string_view token);
    void expect(std::string_view token);
    /// One token, with the brackets that it opens or that follow it.
    void skip();
    /// The number in `(3)`.
    std::uint32_t numberInBrackets();
    [[noreturn]] void fail() const { throw Unreadable(std::string(text_)); }

private:
    std::string_view text_;
    std::vector<std::string_view> tokens_;
    std::size_t next_ = 0;
};

/// Without the sigil, the quotes and their escapes.
std::string unquoted(std::string_view token);
/// Decimal, with a sign that wraps; or hexadecimal.
std::uint64_t integerOf(std::string_view token);

} // namespace gpulab::ir
