#pragma once

#include "editor/syntax.h"
#include "model/line_diff.h"
#include "model/tutor.h"
#include "ui/shell.h"

namespace gpulab {

/// How the file in the editor differs from its solution. It follows the typing.
class DiffPanel {
public:
    /// While the tutor shows the diff, takes the lower part of the editor's box. Returns the rest.
    Box draw(Shell& shell, Tutor& tutor, Box editor);

private:
    /// A line, or a part of one that is too long, or a note of how many equal lines are left out.
    struct Row {
        DiffLine line;
        std::string text;
        LineSyntax syntax;
        bool continues = false;
        std::size_t leftOut = 0;
    };

    void refresh(Tutor& tutor, const std::string& file, std::size_t columns);
    void drawHeader(Shell& shell, Tutor& tutor, const Box& box) const;
    void drawRow(Shell& shell, const Row& row, const Box& box) const;

    float share_ = 0.5F;
    std::string file_; ///< The learner's.
    std::string madeFor_;
    std::string message_; ///< In place of rows.
    std::vector<Row> rows_;
    std::size_t removed_ = 0;
    std::size_t added_ = 0;
};

} // namespace gpulab
