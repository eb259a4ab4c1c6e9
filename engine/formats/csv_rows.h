#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

namespace gpulab::codecs {

struct CsvRow {
    Names cells; ///< Unquoted and trimmed, up to the last one that holds something.
    int line = 0;
    int skipped = 0;     ///< The line of the first empty row or comment between this row and the one before.
    std::string comment; ///< The last of those comments, without its `#`.
};

/// Cuts CSV text into rows and cells. A copy goes on from the same place.
class CsvRows {
public:
    /// The separator comes from a `sep=` first line, or else from the last rows.
    CsvRows(std::string_view text, std::string file);

    /// Skips empty rows and `#` comments. False at the end.
    bool next(CsvRow& row);
    char separator() const { return separator_; }
    /// Whether a `sep=` line named it.
    bool separatorStated() const { return stated_; }
    /// Whether the last row read ended the text without a line end.
    bool endedAbruptly() const { return abrupt_; }

private:
    void readRow(Names& cells);
    std::string readQuoted();

    std::string_view rest_;
    std::string file_;
    std::string comment_;
    int line_ = 1;
    char separator_ = ',';
    bool stated_ = false;
    bool abrupt_ = false;
    bool inComments_ = true; ///< No row with cells has come since the start, or since the last comment.
};

/// What spreadsheets and statistics programs write in place of a number.
bool isMissingValue(std::string_view cell);

} // namespace gpulab::codecs
