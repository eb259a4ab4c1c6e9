#include "kernel/includes.h"

#include "base/files.h"
#include "base/paths.h"
#include "kernel/lexer.h"

#include <set>

namespace gpulab {
namespace {

/// A file without the directives that we carry out ourselves.
struct IncludedFile {
    struct Include {
        std::string argument;
        bool conditional = false; ///< It stands inside an `#if`.
        std::string file;         ///< Once it has been looked for, this or `problem` is set.
        std::string problem;
    };
    Names lines;
    std::map<int, Include> includes; ///< By line.
    bool once = false;
};

/// GLSL is ASCII, and some drivers hold comments to that too.
std::string withAsciiComments(const std::string& text, const std::string& file) {
    const Tokens tokens = tokenize(text, true);
    std::string plain = text;
    for (const Token& token : tokens)
        if (token.kind == Token::Kind::Comment)
            std::replace_if(
                &plain[token.offset], &plain[token.end()], [](char c) { return c & 0x80; }, '?');
        else if (token.kind == Token::Kind::Symbol && (token.text[0] & 0x80) && token.directive == 0)
            failKernel({file, token.line},
                       "this line has a character outside ASCII, such as a curly quote or a "
                       "no-break space; those may only stand in comments");
    if (!tokens.empty() && tokens.back().text.starts_with("/*") && !tokens.back().text.ends_with("*/"))
        failKernel({file, tokens.back().line}, "this comment never ends; close it with */");
    return plain;
}

[[noreturn]] void failTooManyLines(const Location& where) {
    failKernel(where, fmt::format("with its includes, the kernel has more than {} lines",
                                  formatCount(limits::kernelLines)));
}

IncludedFile parseIncluded(const std::string& text, const std::string& path) {
    if (static_cast<std::size_t>(std::ranges::count(text, '\n')) > limits::kernelLines)
        failTooManyLines({path});
    const std::string plain = withAsciiComments(text, path);
    const Tokens tokens = tokenize(text);
    IncludedFile file;
    std::vector<Splice> removals;
    int conditions = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view directive = directiveAt(tokens, i);
        if (directive.empty())
            continue;
        conditions += directive.starts_with("if") - (directive == "endif");
        std::size_t last = i + 1;
        while (last + 1 < tokens.size() && tokens[last + 1].directive == tokens[i].directive)
            ++last;
        const std::string_view argument = trim(
            std::string_view(text).substr(tokens[i + 1].end(), tokens[last].end() - tokens[i + 1].end()));
        const bool isOnce = directive == "pragma" && argument == "once";
        const bool ours = isOnce || directive == "include" || directive == "line" ||
                          (directive == "extension" && argument.find("_include") != std::string_view::npos);
        if (!ours || tokens[last].line != tokens[i].line)
            continue;
        file.once |= isOnce;
        if (directive == "include")
            file.includes[tokens[i].line] = {std::string(argument), conditions != 0};
        // A string may go on over a continued line, and every line must stay.
        const std::size_t end = std::min(tokens[last].end(), text.find('\n', tokens[i].offset));
        removals.push_back({tokens[i].offset, end - tokens[i].offset});
    }
    file.lines = split(applySplices(plain, removals), '\n');
    if (text.ends_with('\n'))
        file.lines.pop_back();
    return file;
}

class Expander {
public:
    explicit Expander(Sources& sources) : sources_(sources) {}

    MappedSource run(const std::string& path, const Location& namedAt) {
        result_.file = sources_.resolve(path);
        expand(result_.file, namedAt, false);
        return std::move(result_);
    }

private:
    void expand(const std::string& path, const Location& namedAt, bool conditional) {
        if (!files_.contains(path))
            files_[path] = parseIncluded(sources_.read(path, namedAt), path);
        IncludedFile& file = files_.at(path);
        checkSize(namedAt);
        open_.push_back(path);
        // As a guard macro, `#pragma once` also works when the first include is switched off.
        const bool once = file.once && open_.size() > 1;
        if (once)
            result_.append(
                fmt::format("#ifndef GPULAB_ONCE_{0:x}\n#define GPULAB_ONCE_{0:x}", stableHash(path)));
        if (once && !conditional)
            surelyIncluded_.insert(path);
        for (int line = 1; line <= static_cast<int>(file.lines.size()); ++line) {
            if (const auto found = file.includes.find(line); found != file.includes.end())
                include(found->second, {path, line}, conditional || found->second.conditional);
            result_.append(file.lines[line - 1], {path, line});
        }
        if (once)
            result_.append("#endif");
        open_.pop_back();
        if (!open_.empty())
            checkSize(namedAt);
    }

    void checkSize(const Location& includedAt) const {
        if (result_.text.size() > limits::textFileBytes)
            failKernel(includedAt, fmt::format("with its includes, the kernel is over {}",
                                               formatBytes(limits::textFileBytes)));
        if (result_.origins.size() > limits::kernelLines)
            failTooManyLines(includedAt);
    }

    void lookFor(IncludedFile::Include& wanted, const Location& where) {
        const std::string& argument = wanted.argument;
        const bool quoted = argument.size() > 2 && ((argument.front() == '"' && argument.back() == '"') ||
                                                    (argument.front() == '<' && argument.back() == '>'));
        try {
            if (!quoted)
                failKernel(where, "an include needs a file name in quotes");
            const std::string name = replaceAll(argument.substr(1, argument.size() - 2), "\\", "/");
            wanted.file = sources_.findInclude(
                name, {sources_.folderSeenBy(where.file), shippedPath("shaders/include")}, where.file, where);
            if (wanted.file.empty())
                failKernel(where, fmt::format("cannot find the include '{}'", name));
        } catch (const Error& error) {
            if (error.fault() != Fault::Kernel)
                throw;
            wanted.problem = error.diagnostics()[0].message;
        }
    }

    void include(IncludedFile::Include& wanted, const Location& where, bool conditional) {
        const auto refuse = [&](const std::string& cause) {
            result_.append("#error " + jsonString(cause), where);
        };
        if (wanted.file.empty() && wanted.problem.empty())
            lookFor(wanted, where);
        if (wanted.file.empty())
            return refuse(wanted.problem);
        if (surelyIncluded_.contains(wanted.file))
            return;
        // A second visit lets the file's own guard end a cycle; a third shows that it has none.
        if (std::ranges::count(open_, wanted.file) >= 2)
            return refuse(
                fmt::format("'{}' includes itself; start it with pragma once", fileNameOf(wanted.file)));
        if (open_.size() > limits::includeDepth)
            return refuse(fmt::format("includes are nested more than {} deep", limits::includeDepth));
        expand(wanted.file, where, conditional);
    }

    Sources& sources_;
    MappedSource result_;
    std::map<std::string, IncludedFile> files_;
    std::set<std::string> surelyIncluded_; ///< With `#pragma once`, and outside any `#if`.
    Names open_;
};

} // namespace

MappedSource expandIncludes(const std::string& path, Sources& sources, const Location& namedAt) {
    return Expander(sources).run(path, namedAt);
}

} // namespace gpulab
