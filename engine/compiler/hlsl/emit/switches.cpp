#include "compiler/hlsl/emit/function_writer.h"

namespace gpulab::hlsl::emit {
namespace {

using StatementKind = Statement::Kind;
using Cases = std::span<const Statement>;

/// Mesa nests each case inside the one before, and llvmpipe ignores conditions more than 80 deep.
constexpr int mostCases = 24;

bool isLabel(const Statement& statement) {
    return statement.kind == StatementKind::Case || statement.kind == StatementKind::Default;
}

bool endsInJump(const Statement& statement) {
    if (statement.kind == StatementKind::Block)
        return !statement.body.empty() && endsInJump(statement.body.back());
    return statement.kind == StatementKind::Break || statement.kind == StatementKind::Continue ||
           statement.kind == StatementKind::Return;
}

/// Cuts the body of a long switch where nothing falls through.
std::vector<Cases> cut(Cases body) {
    std::vector<Cases> pieces;
    std::size_t start = 0;
    int cases = 0;
    for (std::size_t i = 1; i < body.size(); ++i)
        if (isLabel(body[i]) && endsInJump(body[i - 1]) && ++cases % mostCases == 0) {
            pieces.push_back(body.subspan(start, i - start));
            start = i;
        }
    pieces.push_back(body.subspan(start));
    return pieces;
}

} // namespace

void FunctionWriter::switchPiece(const std::string& selector, Cases body, const Location& where) {
    line(fmt::format("switch ({}) {{", selector), where);
    std::size_t linesAtLabel = 0;
    for (const Statement& inner : body)
        if (isLabel(inner)) {
            line(inner.kind == StatementKind::Default ? "default:"
                                                      : fmt::format("case {}:", value(valueOf(inner))),
                 inner.where);
            linesAtLabel = code_.origins.size();
        } else {
            ++depth_;
            statement(inner);
            --depth_;
        }
    if (code_.origins.size() == linesAtLabel)
        line("    break;", body.back().where);
    line("}", where);
}

void FunctionWriter::switchStatement(const Statement& statement) {
    const Expression& selector = valueOf(statement);
    const Cases body(std::find_if(statement.body.begin(), statement.body.end(), isLabel),
                     statement.body.end());
    if (body.empty()) {
        discard(selector);
        return;
    }
    const std::vector<Cases> pieces = cut(body);
    const std::string text =
        pin(*selector.type, value(selector), pieces.size() > 1 ? Hold::Frozen : Hold::Once);
    flush(statement.where);
    // Drivers turn each case into a scope, which would hide its variables from the later ones.
    for (const Statement& inner : statement.body)
        declareAhead(inner);

    for (const Cases& piece : pieces) {
        // The default must not take the values that another piece has a case for.
        Names notElsewhere;
        if (std::any_of(piece.begin(), piece.end(),
                        [](const Statement& s) { return s.kind == StatementKind::Default; }))
            for (const Statement& label : body)
                if (label.kind == StatementKind::Case && (&label < piece.data() || &label > &piece.back()))
                    notElsewhere.push_back(fmt::format("{} != {}", text, value(valueOf(label))));
        if (!notElsewhere.empty())
            line(fmt::format("if ({})", join(notElsewhere, " && ")), statement.where);
        switchPiece(text, piece, statement.where);
    }
}

} // namespace gpulab::hlsl::emit
