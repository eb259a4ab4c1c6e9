#include "compiler/source/preprocess/preprocessor.h"

namespace gpulab::pp {
namespace {

/// Tokens keep their line, and their column as far as macros leave room.
class TextWriter {
public:
    explicit TextWriter(const Preprocessed& input) : source_{.file = input.path} {
        for (const auto& [file, text] : input.texts)
            lines_[file] = split(text, '\n');
    }

    void write(const Token& token) {
        if (token.kind == Token::Kind::Stray && (token.text[0] & 0x80) != 0)
            failKernel({*token.file, token.line},
                       "this line has a character outside ASCII, such as a curly quote "
                       "or a no-break space; those may only stand in comments");
        const bool opensDirective = token.inDirective && token.startsLine;
        if (last_ && (opensDirective || token.inDirective != last_->inDirective ||
                      (!token.inDirective && (token.file != last_->file || token.line > origin_.line))))
            endLine();
        if (!last_)
            origin_ = {*token.file, token.line};
        // Neighbours in their own text stay so, since this lexer may part what a compiler's does not.
        else if (last_->text.end() != token.text.begin())
            line_ += ' ';
        if (!last_ || line_.ends_with(' '))
            line_.resize(std::max<std::size_t>(line_.size(), token.column - 1), ' ');
        line_ += token.text;
        last_ = &token;
        if (source_.text.size() + line_.size() > limits::textFileBytes)
            failKernel(token.where(), fmt::format("with its macros, the kernel is over {}",
                                                  formatBytes(limits::textFileBytes)));
    }

    MappedSource finish() {
        if (last_)
            endLine();
        return std::move(source_);
    }

private:
    void endLine() {
        source_.append(line_, origin_);
        const Names& lines = lines_.at(origin_.file);
        source_.written.push_back(lines.at(origin_.line - 1));
        line_.clear();
        last_ = nullptr;
    }

    MappedSource source_;
    std::map<std::string, Names> lines_;
    std::string line_;
    Location origin_;
    const Token* last_ = nullptr;
};

} // namespace

MappedSource preprocessToText(const std::string& path, Sources& sources, const Dialect& dialect,
                              Diagnostics& warnings, const Location& namedAt) {
    TextStore store;
    const Preprocessed input = preprocess(path, sources, dialect, store, namedAt);
    addUnique(warnings, input.warnings);
    TextWriter writer(input);
    for (const Token& token : TokenSpan(input.tokens).first(input.tokens.size() - 1))
        writer.write(token);
    return writer.finish();
}

} // namespace gpulab::pp
