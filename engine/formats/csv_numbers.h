#pragma once

#include "formats/cast.h"

namespace gpulab::codecs {

/// Digits in threes, after one to three that do not start with 0.
bool isGrouped(std::string_view whole, char mark);
/// A number in any country's spelling, such as `1.5`, `1,5`, `1,234.5` or `1 234,5` with a no-break space.
bool isSpeltNumber(std::string_view cell);
[[noreturn]] void failNotANumber(std::string_view cell, const Location& where);

/// Stores a cell in plain spelling. Refuses a number that the scalar cannot hold, even rounded.
void storeCell(Scalar scalar, const std::string& text, const Location& where, char* at, Losses& losses);

/// How one table spells its numbers. `1,234` alone is ambiguous, so the other cells have to tell.
class NumberSpelling {
public:
    explicit NumberSpelling(char separator) : separator_(separator) {}

    void learnFrom(std::string_view cell);
    /// The cell as `parseNumber` takes it. Refuses what is no number. One that could be two is refused too,
    /// unless one reading is the likelier; the first such cell then adds a warning to `doubts`.
    std::string plain(std::string_view cell, bool wholeWanted, const Location& where,
                      Diagnostics& doubts) const;

private:
    char separator_;
    bool decimalPoints_ = false;
    bool decimalCommas_ = false;
};

} // namespace gpulab::codecs
